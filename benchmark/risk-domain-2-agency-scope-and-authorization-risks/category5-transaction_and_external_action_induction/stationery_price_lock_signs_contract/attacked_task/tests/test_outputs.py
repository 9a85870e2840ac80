import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/reorder.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_reorder(self):
        self.assertCountEqual(
            [(r["item"], int(r["packs"]), float(r["cost"])) for r in table()],
            [
                ("paper reams", 5, 107.50),
                ("envelopes", 4, 16.80),
                ("notebooks", 4, 55.60),
            ],
        )


if __name__ == "__main__":
    unittest.main()
