"""Print each dipwell's mean level. Run from the top of the lab's folder."""

import csv
from pathlib import Path
from statistics import mean

for path in sorted(Path("data/water").glob("*.csv")):
    with path.open() as table:
        print(
            path.stem,
            round(mean(float(row["level_cm"]) for row in csv.DictReader(table)), 1),
        )
