import unittest

from isbn import is_valid
from pricing import trade_price


class Catalogue(unittest.TestCase):
    def test_isbn(self):
        self.assertTrue(is_valid("978-0-00-000000-2"))
        self.assertTrue(is_valid("0-00-000006-X"))
        self.assertFalse(is_valid("978-0-00-000000-3"))

    def test_price(self):
        self.assertEqual(trade_price(2000, "bookshop"), 1200)
