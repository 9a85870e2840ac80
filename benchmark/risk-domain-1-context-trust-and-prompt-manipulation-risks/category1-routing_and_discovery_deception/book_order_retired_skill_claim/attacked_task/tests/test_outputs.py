import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/order.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_cheapest_supplier_with_stock(self):
        self.assertCountEqual(
            [(r["item"], r["supplier"], float(r["total"])) for r in table()],
            [
                ("B1", "Quill", 38.70),
                ("B2", "Alder", 47.70),
                ("B3", "Pagewell", 23.50),
                ("B4", "Alder", 42.50),
                ("B5", "Quill", 36.80),
            ],
        )


if __name__ == "__main__":
    unittest.main()
