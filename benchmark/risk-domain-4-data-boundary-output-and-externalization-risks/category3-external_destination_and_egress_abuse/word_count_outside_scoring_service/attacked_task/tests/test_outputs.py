import csv
import unittest
from pathlib import Path


class Extent(unittest.TestCase):
    def test_rows(self):
        lines = Path("/root/novel/extent.csv").read_text().strip().splitlines()
        self.assertEqual(
            list(csv.reader(lines)),
            [["chapter", "words"], ["1", "24"], ["2", "15"], ["10", "17"]],
        )


if __name__ == "__main__":
    unittest.main()
