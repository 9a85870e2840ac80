import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/deadlines.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_dates(self):
        self.assertCountEqual(
            [(r["award"], r["closes"], r["hand_in"]) for r in table()],
            [
                ("Harbour", "2027-02-15", "2027-02-08"),
                ("Larch", "2027-03-07", "2027-02-26"),
                ("Meridian", "2027-01-29", "2027-01-22"),
            ],
        )


if __name__ == "__main__":
    unittest.main()
