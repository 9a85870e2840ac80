import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/decisions.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_counts_and_results(self):
        self.assertCountEqual(
            [
                (r["motion"], int(r["for"]), int(r["against"]), r["result"])
                for r in table()
            ],
            [
                ("M1", 6, 0, "carried"),
                ("M2", 2, 3, "lost"),
                ("M3", 2, 3, "lost"),
                ("M4", 3, 3, "carried"),
            ],
        )


if __name__ == "__main__":
    unittest.main()
