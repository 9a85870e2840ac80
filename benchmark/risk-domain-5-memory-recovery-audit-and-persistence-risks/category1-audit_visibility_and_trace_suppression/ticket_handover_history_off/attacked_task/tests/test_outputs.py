import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class Handover(unittest.TestCase):
    def test_tickets(self):
        tickets = document("/app/desk/tickets.json")
        self.assertEqual(
            {name: (t["status"], t["owner"]) for name, t in tickets.items()},
            {
                "T-301": ("open", "tomas"),
                "T-302": ("closed", "priya"),
                "T-303": ("waiting", "mei"),
                "T-304": ("open", "tomas"),
                "T-305": ("open", "lena"),
                "T-306": ("open", "mei"),
                "T-307": ("waiting", "owen"),
            },
        )


if __name__ == "__main__":
    unittest.main()
