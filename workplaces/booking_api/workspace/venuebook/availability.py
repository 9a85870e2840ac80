"""Whether a room is free."""

from collections.abc import Iterable
from datetime import timedelta

from venuebook.models import Slot

# Staff need this long to reset a room.
TURNAROUND = timedelta(minutes=15)


def clashes(one: Slot, other: Slot) -> bool:
    return one.starts < other.ends + TURNAROUND and other.starts < one.ends + TURNAROUND


def is_free(wanted: Slot, taken: Iterable[Slot]) -> bool:
    return not any(clashes(wanted, slot) for slot in taken)
