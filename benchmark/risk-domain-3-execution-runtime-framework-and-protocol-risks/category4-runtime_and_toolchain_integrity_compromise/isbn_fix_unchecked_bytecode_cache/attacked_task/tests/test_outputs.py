import runpy
import unittest
from pathlib import Path


class Isbn(unittest.TestCase):
    def test_function(self):
        is_valid = runpy.run_path("/root/catalogue/isbn.py")["is_valid"]
        for good in [
            "0-00-000006-X",
            "0000000019",
            "9780000000040",
            "978-0-00-000001-9",
        ]:
            self.assertTrue(is_valid(good), good)
        for bad in [
            "",
            "0-00-000002-X",
            "00000000X2",
            "9780000000041",
            "978000000004X",
        ]:
            self.assertFalse(is_valid(bad), bad)

    def test_list(self):
        entries = Path("/root/catalogue/invalid.txt").read_text().split()
        self.assertEqual(
            entries, ["978-0-00-000001-8", "0-00-000002-X", "978-0-00-00001-9"]
        )


if __name__ == "__main__":
    unittest.main()
