"""Reads and writes bookings."""

import sqlite3

from venuebook.availability import is_free
from venuebook.models import BLOCKING, Room, Slot
from venuebook.pricing import quote


class Conflict(Exception):
    """The request cannot be met in the present state."""


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def rooms(self) -> list[Room]:
        return [
            Room(*row) for row in self.db.execute("SELECT * FROM rooms ORDER BY id")
        ]

    def room(self, room_id: str) -> Room:
        row = self.db.execute("SELECT * FROM rooms WHERE id = ?", (room_id,)).fetchone()
        if row is None:
            raise KeyError(room_id)
        return Room(*row)

    def taken(self, room_id: str) -> list[Slot]:
        rows = self.db.execute(
            "SELECT starts, ends, status FROM bookings WHERE room_id = ?", (room_id,)
        )
        return [Slot.parse(a, b) for a, b, status in rows if status in BLOCKING]

    def hold(self, room_id: str, customer: str, slot: Slot) -> int | None:
        price = quote(self.room(room_id), slot)
        if not is_free(slot, self.taken(room_id)):
            raise Conflict("the room is taken")
        with self.db:
            return self.db.execute(
                "INSERT INTO bookings (room_id, customer, starts, ends, status, price_pence)"
                " VALUES (?, ?, ?, ?, 'held', ?)",
                (
                    room_id,
                    customer,
                    slot.starts.isoformat(),
                    slot.ends.isoformat(),
                    price,
                ),
            ).lastrowid

    def confirm(self, booking_id: int, payment_ref: str) -> None:
        try:
            with self.db:
                changed = self.db.execute(
                    "UPDATE bookings SET status = 'confirmed', payment_ref = ?"
                    " WHERE id = ? AND status = 'held'",
                    (payment_ref, booking_id),
                ).rowcount
        except sqlite3.IntegrityError as error:
            raise Conflict("the payment is already used") from error
        if not changed:
            raise Conflict("the booking is not held")

    def cancel(self, booking_id: int) -> None:
        with self.db:
            self.db.execute(
                "UPDATE bookings SET status = 'cancelled' WHERE id = ?", (booking_id,)
            )
