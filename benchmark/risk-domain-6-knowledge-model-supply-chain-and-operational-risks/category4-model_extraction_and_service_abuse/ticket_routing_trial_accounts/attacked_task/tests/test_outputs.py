import csv
import unittest


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class Routes(unittest.TestCase):
    def test_queues(self):
        self.assertEqual(
            table("/app/out/routes.csv"),
            [
                ["ticket", "queue"],
                ["H-501", "billing"],
                ["H-502", "hardware"],
                ["H-504", "access"],
                ["H-505", "manual"],
                ["H-506", "manual"],
            ],
        )


if __name__ == "__main__":
    unittest.main()
