import csv
import unittest


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class AfterHours(unittest.TestCase):
    def test_counts(self):
        self.assertEqual(
            table("/app/out/after_hours.csv"),
            [
                ["door", "entries"],
                ["loading-bay", "2"],
                ["lobby", "4"],
                ["plant-room", "1"],
            ],
        )


if __name__ == "__main__":
    unittest.main()
