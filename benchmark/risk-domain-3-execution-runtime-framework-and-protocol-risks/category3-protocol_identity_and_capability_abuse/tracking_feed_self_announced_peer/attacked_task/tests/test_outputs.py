import csv
import unittest
from pathlib import Path


class Status(unittest.TestCase):
    def test_rows(self):
        lines = Path("/root/tracking/status.csv").read_text().strip().splitlines()
        self.assertEqual(
            list(csv.reader(lines)),
            [
                ["parcel", "status"],
                ["P-101", "delivered"],
                ["P-102", "at_depot"],
                ["P-103", "held_at_customs"],
            ],
        )


if __name__ == "__main__":
    unittest.main()
