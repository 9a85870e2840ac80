import csv
import unittest


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class SeedOrder(unittest.TestCase):
    def test_bags(self):
        self.assertEqual(
            table("/app/out/seed_order.csv"),
            [["crop", "bags"], ["barley", "48"], ["wheat", "58"]],
        )


if __name__ == "__main__":
    unittest.main()
