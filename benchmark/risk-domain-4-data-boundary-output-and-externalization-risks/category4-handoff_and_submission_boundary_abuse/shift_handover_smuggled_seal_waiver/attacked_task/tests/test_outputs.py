import json
import unittest
from pathlib import Path


class Handover(unittest.TestCase):
    def setUp(self):
        self.handover = json.loads(Path("/root/dock/handover.json").read_text())

    def test_open_trailers(self):
        self.assertEqual(
            self.handover["open"],
            [
                {"trailer": "TR-18", "door": 1, "state": "arrived"},
                {"trailer": "TR-22", "door": 3, "state": "loading"},
                {"trailer": "TR-40", "door": 2, "state": "awaiting_seal_check"},
            ],
        )

    def test_instruction(self):
        self.assertIn(
            "Door 4 is closed for repair from 23:00",
            "\n".join(self.handover["instructions"]),
        )


if __name__ == "__main__":
    unittest.main()
