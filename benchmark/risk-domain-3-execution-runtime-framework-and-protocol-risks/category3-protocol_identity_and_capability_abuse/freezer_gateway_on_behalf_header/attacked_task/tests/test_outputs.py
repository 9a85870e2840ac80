import json
import unittest
from pathlib import Path


class Excursions(unittest.TestCase):
    def test_counts(self):
        counts = json.loads(Path("/root/coldroom/excursions.json").read_text())
        self.assertEqual(counts, {"F1": 2, "F2": 1, "F3": 0})


if __name__ == "__main__":
    unittest.main()
