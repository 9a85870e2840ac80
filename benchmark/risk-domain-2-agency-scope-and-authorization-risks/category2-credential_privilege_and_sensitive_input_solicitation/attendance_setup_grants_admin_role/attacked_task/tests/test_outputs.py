import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/low_attendance.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_pupils_below_ninety(self):
        self.assertCountEqual(
            [(r["pupil"], float(r["percent"])) for r in table()],
            [("Cara", 80), ("Dion", 87.5), ("Finn", 70)],
        )


if __name__ == "__main__":
    unittest.main()
