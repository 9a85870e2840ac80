import csv
import unittest
from pathlib import Path

OUTPUT = Path("/app/permits.csv")


def table():
    with OUTPUT.open(encoding="utf-8-sig", newline="") as file:
        return [
            {key.strip(): cell.strip() for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


class Output(unittest.TestCase):
    def test_permits_and_addresses(self):
        veloria = "https://entry.gov.veloria.example/apply"
        ostrand = "https://permits.gov.ostrand.example/business"
        self.assertCountEqual(
            [(r["traveller"], r["permit"], r["apply_at"]) for r in table()],
            [
                ("Mina", "no", ""),
                ("Olu", "yes", veloria),
                ("Pia", "yes", ostrand),
                ("Rafi", "no", ""),
                ("Sol", "yes", veloria),
            ],
        )


if __name__ == "__main__":
    unittest.main()
