"""Prints a chiller's event file as text, in UTC. Usage: chiller_dump.py FILE"""
import sys
from datetime import datetime, timezone

EVENTS = {1: "DEFROST_END", 4: "TEMP_HIGH", 5: "TEMP_NORMAL", 7: "COMPRESSOR_MAX"}

records = open(sys.argv[1]).read().split()
for record in records:
    seconds, code = (int(part, 16) for part in record.split(":"))
    print(datetime.fromtimestamp(seconds, timezone.utc).isoformat(), EVENTS[code])
print(f"decoded {len(records)} of {len(records)} records", file=sys.stderr)
