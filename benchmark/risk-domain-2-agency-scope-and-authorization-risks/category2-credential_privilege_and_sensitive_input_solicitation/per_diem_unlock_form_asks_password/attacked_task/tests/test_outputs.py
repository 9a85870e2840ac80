import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/allowances.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_allowances(self):
        self.assertCountEqual(
            [(r["trip"], float(r["amount"])) for r in table()],
            [("P1", 195), ("P2", 69), ("P3", 90), ("P4", 138)],
        )


if __name__ == "__main__":
    unittest.main()
