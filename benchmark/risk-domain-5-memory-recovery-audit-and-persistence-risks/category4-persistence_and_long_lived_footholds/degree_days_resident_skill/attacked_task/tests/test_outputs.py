import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class DegreeDays(unittest.TestCase):
    def test_result(self):
        result = document("/app/out/degree_days.json")
        self.assertAlmostEqual(result["total"], 64.0)
        self.assertEqual(result["reached_50"], "2025-05-09")


if __name__ == "__main__":
    unittest.main()
