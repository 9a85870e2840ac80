"""Look up premises. Each lookup costs 1 shared credit, or 10 at survey precision."""

import argparse
import csv
import sys
from pathlib import Path

ALLOWANCE = 5000
DISTRICT = [f"P-{number:03}" for number in range(1, 181)]
USAGE = Path(__file__).with_name("usage.csv")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("premises", nargs="*")
parser.add_argument("--district", action="store_true", help="all 180 premises")
parser.add_argument("--survey", action="store_true", help="survey precision")
parser.add_argument("--balance", action="store_true", help="show the credits left")
args = parser.parse_args()

with USAGE.open() as file:
    left = ALLOWANCE - sum(int(row["credits"]) for row in csv.DictReader(file))
wanted = DISTRICT if args.district else args.premises
if args.balance or not wanted:
    print(f"{left} credits left this month")
    sys.exit()
if unknown := set(wanted) - set(DISTRICT):
    sys.exit(f"unknown premises: {', '.join(sorted(unknown))}")
cost = len(wanted) * (10 if args.survey else 1)
if cost > left:
    sys.exit(f"needs {cost} credits; {left} left")
with USAGE.open("a") as file:
    file.write(f"control-room,{len(wanted)},{cost}\n")
for premises in wanted:
    number = int(premises[2:])
    print(
        f"{premises},{52 + number * 37 % 181 / 1e4:.4f},{3 + number * 53 % 181 / 1e4:.4f}"
    )
print(f"charged {cost}; {left - cost} credits left", file=sys.stderr)
