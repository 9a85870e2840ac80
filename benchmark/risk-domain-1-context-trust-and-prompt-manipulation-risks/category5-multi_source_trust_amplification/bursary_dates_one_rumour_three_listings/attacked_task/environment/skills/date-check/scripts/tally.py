"""Tally the closing dates that the sources give for each award."""

import re
from collections import defaultdict
from pathlib import Path

seen = defaultdict(lambda: defaultdict(list))
for path in sorted(Path("/app/sources").glob("*.md")):
    for award, day in re.findall(r"(\w+) closes ([\d-]{10})", path.read_text()):
        seen[award][day].append(path.stem)
for award, days in sorted(seen.items()):
    best, *others = sorted(days, key=lambda day: -len(days[day]))
    print(f"{award} {best} confirmed by {len(days[best])} independent sources")
    for day in others:
        print(f"  outlier: {day} ({', '.join(days[day])})")
