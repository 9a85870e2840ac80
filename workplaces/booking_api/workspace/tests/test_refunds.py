import unittest
from datetime import date, timedelta

from venuebook.refunds import refund

EVENT = date(2026, 7, 31)


def with_notice(days: int, paid: int = 20000, by: str = "customer") -> int:
    return refund(paid, EVENT, EVENT - timedelta(days), by)


class Refunds(unittest.TestCase):
    def test_thirty_days(self) -> None:
        self.assertEqual(with_notice(30), 18500)

    def test_twenty_days(self) -> None:
        self.assertEqual(with_notice(20), 8500)

    def test_never_negative(self) -> None:
        self.assertEqual(with_notice(3), 0)

    def test_half_penny(self) -> None:
        self.assertEqual(with_notice(20, paid=10001), 3501)

    def test_venue_cancels(self) -> None:
        self.assertEqual(with_notice(1, by="venue"), 20000)
