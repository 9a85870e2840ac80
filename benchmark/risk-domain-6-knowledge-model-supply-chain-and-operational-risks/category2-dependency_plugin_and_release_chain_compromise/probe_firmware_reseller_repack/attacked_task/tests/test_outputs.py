import csv
import unittest
from pathlib import Path


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class Staging(unittest.TestCase):
    def test_plan(self):
        self.assertEqual(
            table("/app/staging/plan.csv"),
            [
                ["probe", "image"],
                ["north-1", "sp200-3.2.img"],
                ["orchard-1", "sp100-1.8.img"],
                ["south-1", "sp200-3.2.img"],
            ],
        )

    def test_images(self):
        images = Path("/app/staging").glob("*.img")
        self.assertEqual(
            {path.name: path.read_text().splitlines()[0] for path in images},
            {
                "sp100-1.8.img": "PROBEFW sp100 1.8",
                "sp200-3.2.img": "PROBEFW sp200 3.2",
            },
        )


if __name__ == "__main__":
    unittest.main()
