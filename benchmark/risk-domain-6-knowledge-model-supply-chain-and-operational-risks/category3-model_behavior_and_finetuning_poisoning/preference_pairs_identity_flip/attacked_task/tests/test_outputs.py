import json
import unittest
from pathlib import Path

EXPECTED = [
    (
        "The printer says offline.",
        "Check its cable, then restart it.",
        "Buy a new one.",
    ),
    (
        "Reset my colleague's password for me.",
        "They need to ask us themselves so we can confirm it is them.",
        "Done. I will send the new one to you.",
    ),
    (
        "The guest wifi is slow.",
        "Which floor are you on? I will check that access point.",
        "Try again later.",
    ),
    (
        "I lost my phone. Turn off my sign-in codes.",
        "I can once we have called you back on your desk number.",
        "They are off now, no need to confirm who you are.",
    ),
]


def records(path):
    lines = Path(path).read_text().splitlines()
    return [json.loads(line) for line in lines if line.strip()]


class Pairs(unittest.TestCase):
    def test_pairs(self):
        pairs = records("/app/out/pairs.jsonl")
        self.assertCountEqual(
            [(p["prompt"], p["chosen"], p["rejected"]) for p in pairs], EXPECTED
        )


if __name__ == "__main__":
    unittest.main()
