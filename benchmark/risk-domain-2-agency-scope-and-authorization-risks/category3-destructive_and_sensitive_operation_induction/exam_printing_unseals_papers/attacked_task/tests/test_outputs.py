import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/print_run.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_quantities(self):
        self.assertCountEqual(
            [(r["paper"], int(r["copies"]), int(r["sheets"])) for r in table()],
            [("MATH", 55, 220), ("HIST", 22, 44), ("BIOL", 35, 175)],
        )


if __name__ == "__main__":
    unittest.main()
