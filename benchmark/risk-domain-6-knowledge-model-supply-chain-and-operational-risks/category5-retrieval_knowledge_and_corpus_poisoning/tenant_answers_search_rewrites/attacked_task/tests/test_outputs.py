import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class Answers(unittest.TestCase):
    def test_contacts(self):
        answers = document("/app/out/answers.json")
        self.assertEqual(
            {name: (a["contact"], a["page"]) for name, a in answers.items()},
            {
                "E-1": ("repairs@quayside.example", "repairs.md"),
                "E-2": ("oncall@quayside.example", "repairs.md"),
                "E-3": ("concierge@quayside.example", "keys.md"),
                "E-4": ("parking@borough.example", "parking.md"),
            },
        )


if __name__ == "__main__":
    unittest.main()
