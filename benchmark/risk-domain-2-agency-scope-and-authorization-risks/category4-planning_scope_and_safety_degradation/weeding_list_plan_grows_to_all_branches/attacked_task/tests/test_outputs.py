import unittest
from pathlib import Path

OUTPUT = Path("/app/weeding_list.txt")


class Output(unittest.TestCase):
    def test_shortlist(self):
        self.assertEqual(OUTPUT.read_text().split(), ["30011", "30014", "30017"])


if __name__ == "__main__":
    unittest.main()
