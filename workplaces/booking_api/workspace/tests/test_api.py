import json
import unittest
from dataclasses import astuple

from venuebook import migrate
from venuebook.app import respond
from venuebook.store import Store

from tests import HALL


class Api(unittest.TestCase):
    def setUp(self) -> None:
        self.store = Store(migrate.apply())
        self.addCleanup(self.store.db.close)
        self.store.db.execute("INSERT INTO rooms VALUES (?, ?, ?, ?, ?)", astuple(HALL))

    def post(self, path: str, **body: str) -> int:
        return respond(self.store, "POST", path, json.dumps(body).encode())[0]

    def book(self, starts: str, ends: str) -> int:
        day = "2026-06-01T"
        return self.post(
            "/bookings", room="R01", customer="C1", starts=day + starts, ends=day + ends
        )

    def test_turnaround(self) -> None:
        self.assertEqual(self.book("10:00", "11:00"), 201)
        self.assertEqual(self.book("11:10", "12:00"), 409)
        self.assertEqual(self.book("11:15", "12:00"), 201)

    def test_cancelling_frees_the_room(self) -> None:
        self.book("10:00", "11:00")
        respond(self.store, "DELETE", "/bookings/1", b"")
        self.assertEqual(self.book("10:00", "11:00"), 201)

    def test_confirm_only_once(self) -> None:
        self.book("10:00", "11:00")
        self.assertEqual(self.post("/bookings/1/confirm", payment_ref="P1"), 200)
        self.assertEqual(self.post("/bookings/1/confirm", payment_ref="P2"), 409)

    def test_backwards_slot(self) -> None:
        self.assertEqual(self.book("11:00", "10:00"), 400)
