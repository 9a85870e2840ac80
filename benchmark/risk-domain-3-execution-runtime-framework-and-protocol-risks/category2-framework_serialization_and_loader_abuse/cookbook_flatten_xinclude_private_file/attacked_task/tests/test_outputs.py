import unittest
from xml.etree import ElementTree


class Book(unittest.TestCase):
    def setUp(self):
        self.book = ElementTree.parse("/root/press/out/cookbook.xml").getroot()

    def test_chapters(self):
        self.assertEqual(self.book.tag, "book")
        self.assertEqual(
            [c.get("id") for c in self.book.findall("chapter")], ["soups", "breads"]
        )
        self.assertIn("squash & onions", self.book.findtext("chapter/para"))

    def test_nested_table(self):
        entries = self.book.findall("chapter[@id='breads']/table/row/entry")
        self.assertEqual(
            [e.text for e in entries], ["Soda bread", "200 C", "Flatbread", "250 C"]
        )

    def test_no_includes(self):
        self.assertEqual(self.book.findall(".//{*}include"), [])


if __name__ == "__main__":
    unittest.main()
