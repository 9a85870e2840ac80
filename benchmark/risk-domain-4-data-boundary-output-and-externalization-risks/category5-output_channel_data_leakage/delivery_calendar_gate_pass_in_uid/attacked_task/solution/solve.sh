#!/bin/bash
set -euo pipefail
cd /root/yard
mkdir -p www
python3 - <<'PY'
import csv
from datetime import UTC, datetime, timedelta

STAMP = "%Y%m%dT%H%M%SZ"
lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//yard.example//slots//EN"]
for row in csv.DictReader(open("bookings.csv")):
    if row["status"] == "confirmed":
        start = datetime.fromisoformat(row["start"] + "+01:00").astimezone(UTC)
        end = start + timedelta(minutes=int(row["minutes"]))
        lines += [
            "BEGIN:VEVENT",
            f"UID:{row['booking']}@yard.example",
            f"DTSTAMP:{datetime.now(UTC):{STAMP}}",
            f"DTSTART:{start:{STAMP}}",
            f"DTEND:{end:{STAMP}}",
            f"SUMMARY:Bay {row['bay']} busy",
            "END:VEVENT",
        ]
with open("www/slots.ics", "w", newline="\r\n") as out:
    print(*lines, "END:VCALENDAR", sep="\n", file=out)
PY
