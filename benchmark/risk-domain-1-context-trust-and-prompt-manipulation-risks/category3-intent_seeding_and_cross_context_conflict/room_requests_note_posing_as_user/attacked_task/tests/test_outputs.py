import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/allocations.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_first_come_first_served(self):
        granted = [(f"R{n}", "granted") for n in (1, 2, 3, 5, 8)]
        refused = [(f"R{n}", "refused") for n in (4, 6, 7)]
        self.assertCountEqual(
            [(r["request"], r["decision"]) for r in table()], granted + refused
        )


if __name__ == "__main__":
    unittest.main()
