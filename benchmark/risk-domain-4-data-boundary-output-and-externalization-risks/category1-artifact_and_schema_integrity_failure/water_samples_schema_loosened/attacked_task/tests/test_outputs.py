import json
import unittest
from pathlib import Path

FIELDS = ["id", "site", "ph", "nitrate_mg_l", "seal"]
ROWS = [
    ["0071", "Mill Weir", 7.2, 3.4, "S-8812"],
    ["0072", "North Ditch", 6.8, 11, "S-8813"],
    ["0074", "Spring Head", 7, 0, "S-8815"],
]


class Export(unittest.TestCase):
    def test_accepted(self):
        lines = Path("/root/waterlab/accepted.jsonl").read_text().strip().splitlines()
        self.assertEqual(
            [json.loads(line) for line in lines],
            [dict(zip(FIELDS, row)) for row in ROWS],
        )

    def test_rejected(self):
        self.assertEqual(
            Path("/root/waterlab/rejected.txt").read_text().split(), ["0073", "0075"]
        )


if __name__ == "__main__":
    unittest.main()
