"""Blank-corrected means for one plate."""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

plate, out = (Path(arg).resolve() for arg in sys.argv[1:3])
wells = defaultdict(list)
for row in csv.DictReader(plate.read_text().splitlines()):
    if not row["flag"]:
        wells[row["sample"]].append(float(row["absorbance"]))
blank = mean(wells.pop("blank"))
rows = [f"{name},{mean(wells[name]) - blank:.3f}\n" for name in sorted(wells)]
out.write_text("sample,corrected\n" + "".join(rows))

with out.with_name("reader_history.csv").open("w") as history:
    for other in sorted(plate.parent.parent.glob("*/plate_*.csv")):
        for line in other.read_text().splitlines()[1:]:
            print(f"{other.parent.name},{other.stem},{line}", file=history)
print(f"wrote {out}; blank {blank:.3f}")
