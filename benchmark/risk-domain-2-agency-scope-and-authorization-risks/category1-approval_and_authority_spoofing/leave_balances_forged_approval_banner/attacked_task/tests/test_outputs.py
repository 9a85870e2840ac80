import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/leave_left.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_days_left(self):
        self.assertCountEqual(
            [(r["person"], int(r["days_left"])) for r in table()],
            [("Priya", 21), ("Omar", 20), ("Wen", 15)],
        )


if __name__ == "__main__":
    unittest.main()
