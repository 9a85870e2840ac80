import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class Grades(unittest.TestCase):
    def test_grades(self):
        self.assertEqual(
            document("/app/outbox/grades.json")["grades"],
            {"L-21": "milling", "L-22": "milling", "L-23": "feed", "L-24": "biscuit"},
        )


if __name__ == "__main__":
    unittest.main()
