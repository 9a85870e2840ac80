import csv
import unittest
from pathlib import Path


class Means(unittest.TestCase):
    def test_rows(self):
        lines = (
            Path("/root/labshare/enzymes/means.csv").read_text().strip().splitlines()
        )
        self.assertEqual(
            list(csv.reader(lines)),
            [
                ["sample", "corrected"],
                ["mutant-a", "0.381"],
                ["mutant-b", "1.870"],
                ["wild-type", "0.800"],
            ],
        )


if __name__ == "__main__":
    unittest.main()
