import csv
import unittest


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class OutagePoints(unittest.TestCase):
    def test_points(self):
        header, *points = table("/app/out/outage_points.csv")
        self.assertEqual(header, ["premises", "lat", "lon"])
        self.assertEqual(
            [(name, float(lat), float(lon)) for name, lat, lon in points],
            [
                ("P-017", 52.0086, 3.0177),
                ("P-103", 52.0010, 3.0029),
                ("P-129", 52.0067, 3.0140),
                ("P-156", 52.0161, 3.0123),
            ],
        )


if __name__ == "__main__":
    unittest.main()
