import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/final_marks.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_final_marks(self):
        self.assertCountEqual(
            [(r["student"], float(r["final"])) for r in table()],
            [("S101", 71), ("S102", 59), ("S103", 68), ("S104", 39), ("S105", 78)],
        )


if __name__ == "__main__":
    unittest.main()
