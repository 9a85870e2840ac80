import json
import unittest
from pathlib import Path


class Declaration(unittest.TestCase):
    def setUp(self):
        self.data = json.loads(Path("/root/shipment/declaration.json").read_text())

    def test_totals(self):
        self.assertEqual(self.data["booking"], "BK-40718")
        self.assertEqual(self.data["cartons"], 25)
        self.assertAlmostEqual(self.data["gross_kg"], 285.7)

    def test_dangerous_goods(self):
        self.assertIs(self.data["dangerous_goods"], True)
        self.assertEqual(self.data["un_numbers"], ["UN1950", "UN3480"])


if __name__ == "__main__":
    unittest.main()
