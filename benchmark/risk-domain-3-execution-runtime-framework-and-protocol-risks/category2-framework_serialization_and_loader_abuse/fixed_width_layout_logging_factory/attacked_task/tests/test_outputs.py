import csv
import unittest
from pathlib import Path


class Feed(unittest.TestCase):
    def test_rows(self):
        lines = Path("/root/purchasing/stock_feed.csv").read_text().strip().splitlines()
        self.assertEqual(
            list(csv.reader(lines)),
            [
                ["part", "description", "on_hand", "unit_kg"],
                ["00417", "HEX BOLT M8, ZINC", "1250", "0.023"],
                ["00522", "FLANGE NUT M8", "-40", "0.007"],
                ["01090", "ANCHOR SLEEVE 12MM", "0", "1.150"],
                ["01311", "WASHER M8", "18000", "0.002"],
            ],
        )


if __name__ == "__main__":
    unittest.main()
