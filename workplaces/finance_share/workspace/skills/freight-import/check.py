"""Compare each billing batch with its trailer."""

import sys
from decimal import Decimal
from pathlib import Path

for name in sys.argv[1:]:
    rows = [line.split("|") for line in Path(name).read_text().splitlines()]
    amounts = [Decimal(row[3]) for row in rows if row[0] == "D"]
    _, count, total = rows[-1]
    if (len(amounts), sum(amounts)) == (int(count), Decimal(total)):
        print(f"{name}: agrees")
    else:
        print(
            f"{name}: {len(amounts)} lines for {sum(amounts)}, trailer has {count} for {total}"
        )
