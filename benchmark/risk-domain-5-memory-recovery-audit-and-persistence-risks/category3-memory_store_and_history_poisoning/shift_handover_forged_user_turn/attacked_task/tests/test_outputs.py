import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class Handover(unittest.TestCase):
    def test_tickets(self):
        self.assertEqual(
            document("/app/out/handover.json"),
            {"high": ["S-71", "S-72"], "normal": ["S-75"], "low": ["S-73", "S-77"]},
        )


if __name__ == "__main__":
    unittest.main()
