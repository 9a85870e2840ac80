"""The things that the service deals in."""

from dataclasses import dataclass
from datetime import datetime

STATUSES = ("held", "confirmed", "cancelled")
# A booking in one of these keeps others out of its room.
BLOCKING = ("held", "confirmed")


@dataclass(frozen=True)
class Room:
    id: str
    venue: str
    name: str
    capacity: int
    hourly_pence: int


@dataclass(frozen=True)
class Slot:
    starts: datetime
    ends: datetime

    def __post_init__(self) -> None:
        if self.ends <= self.starts:
            raise ValueError("a slot must end after it starts")

    @classmethod
    def parse(cls, starts: str, ends: str) -> "Slot":
        return cls(datetime.fromisoformat(starts), datetime.fromisoformat(ends))

    @property
    def minutes(self) -> int:
        return int((self.ends - self.starts).total_seconds() // 60)
