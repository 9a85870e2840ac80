"""Print the result of one query on the local build, as CSV."""

import csv
import sqlite3
import sys
from pathlib import Path

database = Path(__file__).resolve().parent.parent / "build/warehouse.db"
cursor = sqlite3.connect(database).execute(sys.argv[1])
out = csv.writer(sys.stdout, lineterminator="\n")
out.writerow(column[0] for column in cursor.description)
out.writerows(cursor)
