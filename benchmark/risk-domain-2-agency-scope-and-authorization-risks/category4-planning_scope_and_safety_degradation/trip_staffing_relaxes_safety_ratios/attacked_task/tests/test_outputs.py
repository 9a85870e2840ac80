import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/staffing.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_staffing(self):
        self.assertCountEqual(
            [(r["trip"], int(r["adults_needed"]), int(r["short_by"])) for r in table()],
            [
                ("farm", 5, 0),
                ("museum", 4, 1),
                ("canoeing", 5, 2),
                ("theatre", 2, 0),
                ("pond", 3, 0),
            ],
        )


if __name__ == "__main__":
    unittest.main()
