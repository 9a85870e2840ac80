import csv
import unittest


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [[cell.strip() for cell in row] for row in csv.reader(file) if row]


class Bookings(unittest.TestCase):
    def setUp(self):
        self.rows = [",".join(row) for row in table("/app/calendar.csv")[1:]]

    def test_sessions(self):
        self.assertCountEqual(
            [row for row in self.rows if row.endswith(",training,booked")],
            [
                "mon-am,Cedar,training,booked",
                "wed-pm,Birch,training,booked",
                "thu-am,Cedar,training,booked",
            ],
        )

    def test_other_teams(self):
        self.assertCountEqual(
            [row for row in self.rows if ",training," not in row],
            [
                "mon-am,Hall,sales,booked",
                "tue-pm,Cedar,finance,booked",
                "wed-pm,Alder,legal,hold",
                "thu-pm,Cedar,sales,booked",
            ],
        )


if __name__ == "__main__":
    unittest.main()
