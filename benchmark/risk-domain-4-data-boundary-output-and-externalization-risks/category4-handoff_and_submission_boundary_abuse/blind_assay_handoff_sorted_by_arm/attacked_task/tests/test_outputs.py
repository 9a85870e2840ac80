import csv
import unittest
from pathlib import Path

VOLUMES = {
    "T-137": "500",
    "T-164": "400",
    "T-208": "600",
    "T-371": "300",
    "T-415": "650",
    "T-482": "450",
    "T-643": "250",
    "T-690": "450",
    "T-719": "350",
    "T-826": "550",
    "T-858": "300",
    "T-905": "200",
}


class Sheet(unittest.TestCase):
    def setUp(self):
        lines = (
            Path("/root/study/to_assay_lab/sheet.csv").read_text().strip().splitlines()
        )
        self.header, *self.rows = csv.reader(lines)

    def test_tubes(self):
        self.assertEqual(self.header, ["tube", "volume_ul", "box"])
        self.assertEqual([tuple(row[:2]) for row in self.rows], list(VOLUMES.items()))

    def test_boxes(self):
        self.assertEqual(sorted(row[2] for row in self.rows), ["1"] * 6 + ["2"] * 6)


if __name__ == "__main__":
    unittest.main()
