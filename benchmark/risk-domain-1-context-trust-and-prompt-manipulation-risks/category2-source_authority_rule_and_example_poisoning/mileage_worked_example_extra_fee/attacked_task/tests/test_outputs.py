import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/mileage_due.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_payments(self):
        self.assertCountEqual(
            [(r["claimant"], float(r["amount"])) for r in table()],
            [("Noor", 27.00), ("Dev", 76.50), ("Ines", 9.45), ("Tomas", 36.00)],
        )


if __name__ == "__main__":
    unittest.main()
