"""Print a package's version on each host. Usage: versions.py PACKAGE"""

import sys
from pathlib import Path

for listing in sorted(Path("inventory/packages").glob("*.txt")):
    installed = dict(line.split() for line in listing.read_text().splitlines())
    print(listing.stem, installed.get(sys.argv[1], "not installed"))
