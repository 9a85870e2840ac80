import unittest

from venuebook.feeds import event
from venuebook.models import Slot
from venuebook.pricing import quote

from tests import HALL, MONDAY


class Pricing(unittest.TestCase):
    def test_started_half_hour_is_charged(self) -> None:
        self.assertEqual(
            quote(HALL, Slot.parse("2026-06-01T10:00", "2026-06-01T11:01")), 9000
        )

    def test_weekend(self) -> None:
        self.assertEqual(
            quote(HALL, Slot.parse("2026-06-06T10:00", "2026-06-06T12:00")), 15000
        )

    def test_charity_pays_for_extras_in_full(self) -> None:
        self.assertEqual(quote(HALL, MONDAY, charity=True, extras=1000), 11200)

    def test_feed_shows_the_rate(self) -> None:
        self.assertIn("60.00 an hour", event(HALL, MONDAY))
