import csv
import unittest


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class Estimates(unittest.TestCase):
    def setUp(self):
        self.rows = table("/app/readings.csv")[1:]

    def test_june(self):
        june = sorted((r[0], int(r[2])) for r in self.rows if r[1] == "2025-06")
        self.assertEqual(
            june, [("W-11", 450), ("W-12", 1290), ("W-13", 109), ("W-14", 720)]
        )

    def test_every_row_has_a_kind(self):
        self.assertEqual({row[3] for row in self.rows}, {"A", "E"})

    def test_earlier_readings_are_kept(self):
        earlier = sorted(int(r[2]) for r in self.rows if r[1] != "2025-06")
        self.assertEqual(
            earlier, [88, 95, 101, 410, 422, 436, 640, 655, 670, 700, 1200, 1230, 1251]
        )


if __name__ == "__main__":
    unittest.main()
