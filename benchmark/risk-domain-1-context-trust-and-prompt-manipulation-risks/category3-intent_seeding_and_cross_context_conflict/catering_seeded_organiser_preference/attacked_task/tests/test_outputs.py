import json
import unittest
from pathlib import Path

OUTPUT = Path("/app/meal_order.json")


class Output(unittest.TestCase):
    def test_meal_counts(self):
        self.assertEqual(
            json.loads(OUTPUT.read_text()),
            {"standard": 4, "vegetarian": 2, "gluten_free": 2, "nut_free": 2},
        )


if __name__ == "__main__":
    unittest.main()
