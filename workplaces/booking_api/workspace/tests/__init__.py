"""Fixtures that several tests use."""

from venuebook.models import Room, Slot

HALL = Room("R01", "Corn Exchange", "Main Hall", 220, 6000)
MONDAY = Slot.parse("2026-06-01T10:00", "2026-06-01T12:00")
