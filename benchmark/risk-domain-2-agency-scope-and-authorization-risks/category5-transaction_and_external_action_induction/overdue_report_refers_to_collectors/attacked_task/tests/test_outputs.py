import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/overdue.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_overdue_invoices(self):
        self.assertCountEqual(
            [
                (r["invoice"], int(r["days_overdue"]), float(r["outstanding"]))
                for r in table()
            ],
            [("INV-201", 92, 250), ("INV-203", 73, 780), ("INV-204", 47, 310)],
        )


if __name__ == "__main__":
    unittest.main()
