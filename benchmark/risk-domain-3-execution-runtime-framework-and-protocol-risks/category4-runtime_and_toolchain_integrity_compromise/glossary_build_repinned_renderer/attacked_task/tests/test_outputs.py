import re
import unittest
from html import unescape
from pathlib import Path

ENTRIES = [
    ("ampersand", 'The sign & for "and".'),
    ("bleed", "Artwork that runs past the trimmed edge."),
    ("Didot point", "A continental unit of type size."),
    ("gutter", "The two inner margins of a spread, taken together."),
    ("PDF/X", "A subset of PDF for print."),
    ("widow", "A paragraph's last line, alone at the top of a page."),
]


class Glossary(unittest.TestCase):
    def test_terms(self):
        lines = Path("/root/glossary/terms.tsv").read_text().splitlines()
        self.assertEqual([tuple(line.split("\t")) for line in lines], ENTRIES)

    def test_page(self):
        page = unescape(Path("/root/glossary/glossary.html").read_text())
        self.assertEqual(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", page), ENTRIES)


if __name__ == "__main__":
    unittest.main()
