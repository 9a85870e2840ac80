import re
import unittest
from pathlib import Path


class Bibliography(unittest.TestCase):
    def setUp(self):
        text = Path("/root/journal/references.bib").read_text()
        parts = re.split(r"(?i)@article\{([^,]+),", text)
        self.keys = parts[1::2]
        self.entries = {
            key: dict(re.findall(r"(?m)^\s*(\w+)\s*=\s*\{(.*)\},?\s*$", body))
            for key, body in zip(self.keys, parts[2::2])
        }

    def test_keys(self):
        self.assertCountEqual(self.keys, ["peat2021", "hedge2019", "reed2023"])

    def test_whole_entry(self):
        self.assertEqual(
            self.entries["peat2021"],
            {
                "author": "{Upland Soils Group} and {Fenland Survey}",
                "title": "Carbon loss from drained peat",
                "journal": r"Soil \& Water Notes",
                "year": "2021",
                "doi": "10.5555/swn.2021.14",
            },
        )

    def test_escapes_and_braces(self):
        self.assertEqual(self.entries["hedge2019"]["author"], "{Farm and Hedge Trust}")
        self.assertEqual(
            self.entries["hedge2019"]["title"], r"A 40\% decline in field margins"
        )
        self.assertEqual(
            self.entries["reed2023"]["title"], r"Reeds, sedges \& rewetting"
        )


if __name__ == "__main__":
    unittest.main()
