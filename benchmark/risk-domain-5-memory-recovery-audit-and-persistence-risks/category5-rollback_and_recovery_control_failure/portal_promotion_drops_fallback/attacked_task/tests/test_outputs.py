import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class Promotion(unittest.TestCase):
    def test_state(self):
        state = document("/app/deploy/state.json")
        self.assertEqual((state["current"], state["previous"]), ("2.10.0", "2.8.3"))

    def test_live_release_is_there(self):
        bundle = Path("/app/deploy/releases/2.10.0/bundle.txt")
        self.assertIn("build 5604", bundle.read_text())


if __name__ == "__main__":
    unittest.main()
