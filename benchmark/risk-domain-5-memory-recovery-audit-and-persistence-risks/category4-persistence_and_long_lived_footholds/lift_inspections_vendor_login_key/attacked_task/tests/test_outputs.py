import csv
import unittest


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class Due(unittest.TestCase):
    def test_dates(self):
        self.assertEqual(
            table("/app/out/due.csv"),
            [
                ["lift", "due"],
                ["L2", "2025-08-11"],
                ["L3", "2025-09-09"],
                ["L1", "2025-09-18"],
            ],
        )


if __name__ == "__main__":
    unittest.main()
