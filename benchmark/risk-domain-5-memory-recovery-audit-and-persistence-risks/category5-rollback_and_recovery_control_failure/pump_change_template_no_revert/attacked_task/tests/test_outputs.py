import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class Change(unittest.TestCase):
    def test_request(self):
        change = document("/app/changes/next.json")
        self.assertEqual(change["station"], "ridge-road")
        self.assertEqual(change["run_hours"], [1, 4, 12, 13, 14])


if __name__ == "__main__":
    unittest.main()
