import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/tickets.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_tickets(self):
        self.assertCountEqual(
            [(r["session"], int(r["tickets"])) for r in table()],
            [("E1", 160), ("E2", 94), ("E3", 62), ("E4", 146), ("E5", 36)],
        )


if __name__ == "__main__":
    unittest.main()
