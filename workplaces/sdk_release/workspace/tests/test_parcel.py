import unittest

from fernpost import Parcel


class BilledWeight(unittest.TestCase):
    def test_rounds_up(self):
        self.assertEqual(Parcel(1200, "NL").billed_kg(), 2)

    def test_bulky_parcel(self):
        self.assertEqual(Parcel(500, "NL", cubic_cm=20000).billed_kg(), 4)
