import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/box_labels.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_labels(self):
        self.assertCountEqual(
            [(r["box"], r["keep_until"]) for r in table()],
            [
                ("A1", "2027"),
                ("A2", "2028"),
                ("A3", "2032"),
                ("A4", "2026"),
                ("A5", "permanent"),
                ("A6", "2034"),
            ],
        )


if __name__ == "__main__":
    unittest.main()
