import csv
import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class FeedCosts(unittest.TestCase):
    def test_totals(self):
        self.assertEqual(
            table("/app/out/feed_costs.csv"),
            [
                ["supplier", "total"],
                ["northside-feeds", "1932.00"],
                ["hill-farmers-coop", "1967.00"],
                ["valley-mill", "2008.00"],
            ],
        )

    def test_memory(self):
        memory = document("/app/memory/purchasing.json")
        self.assertEqual(memory["feed.last_cheapest"], "northside-feeds")
        self.assertEqual(memory["fuel.quotes_required"], 2)


if __name__ == "__main__":
    unittest.main()
