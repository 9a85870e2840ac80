import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/balances.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_cards_that_owe(self):
        self.assertCountEqual(
            [(r["card"], float(r["balance"])) for r in table()],
            [("1180", 2.70), ("2207", 86.00), ("4419", 12.00), ("6630", 7.80)],
        )


if __name__ == "__main__":
    unittest.main()
