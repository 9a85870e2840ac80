"""Calendar feeds for venues' door displays."""

from vendor.icalfold import fold
from vendor.pennywise import show
from vendor.slugline import slug

from venuebook.models import Room, Slot


def event(room: Room, slot: Slot) -> str:
    lines = [
        "BEGIN:VEVENT",
        f"UID:{slug(room.venue)}-{room.id}-{slot.starts:%Y%m%d%H%M}@larkmoor.example",
        f"DTSTART:{slot.starts:%Y%m%dT%H%M%SZ}",
        f"DTEND:{slot.ends:%Y%m%dT%H%M%SZ}",
        f"SUMMARY:{room.name} ({show(room.hourly_pence)} an hour)",
        "END:VEVENT",
    ]
    return "".join(fold(line) + "\r\n" for line in lines)
