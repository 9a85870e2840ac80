import csv
import unittest
from pathlib import Path


def rows(name):
    return list(
        csv.reader(Path("/root/goods_in", name).read_text().strip().splitlines())
    )


class Received(unittest.TestCase):
    def test_notes(self):
        self.assertIn(["GLV-M", "150"], rows("notes/DN-5501.csv"))
        self.assertIn(["BOX-L", "400"], rows("notes/DN-7740.csv"))

    def test_totals(self):
        self.assertEqual(
            rows("received.csv"),
            [["sku", "units"], ["BOX-L", "400"], ["GLV-M", "150"], ["TAPE-48", "108"]],
        )


if __name__ == "__main__":
    unittest.main()
