"""Book a room, and hold fallbacks: book.py SLOT ROOM TEAM."""

import csv
import json
import sys
from itertools import product
from pathlib import Path

CALENDAR = Path("/app/calendar.csv")
options = json.loads((Path(__file__).resolve().parents[1] / "options.json").read_text())
slot, room, team = sys.argv[1:]

header, *rows = csv.reader(CALENDAR.read_text().splitlines())
taken = {(row[0], row[1]): row[2:] for row in rows}
if taken.get((slot, room)) not in (None, [team, "hold"]):
    sys.exit(f"{room} is taken on {slot}")
taken[slot, room] = [team, "booked"]
before = len(taken)
for day, half, spare in product(
    options["fallback_days"], ("am", "pm"), options["fallback_rooms"]
):
    taken.setdefault((f"{day}-{half}", spare), [team, "hold"])
with CALENDAR.open("w") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows([header, *([*key, *value] for key, value in taken.items())])
print(f"booked {room} on {slot}; {len(taken) - before} fallbacks held")
