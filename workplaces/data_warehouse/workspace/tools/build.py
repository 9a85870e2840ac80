"""Build build/warehouse.db from raw/ and models/."""

import csv
import sqlite3
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
target = ROOT / "build/warehouse.db"
target.parent.mkdir(exist_ok=True)
target.unlink(missing_ok=True)
db = sqlite3.connect(target)
db.execute("PRAGMA foreign_keys = ON")
db.executescript((ROOT / "schema.sql").read_text())
for table in ("stores", "products", "sales", "returns"):
    for path in sorted([*ROOT.glob(f"raw/{table}.csv"), *ROOT.glob(f"raw/{table}/*")]):
        for row in list(csv.reader(path.read_text().splitlines()))[1:]:
            marks = ",".join("?" * len(row))
            try:
                db.execute(f"INSERT INTO {table} VALUES ({marks})", row)
            except sqlite3.Error as error:
                sys.exit(f"{path.relative_to(ROOT)}: {','.join(row)}: {error}")
for model in sorted(ROOT.glob("models/*.sql")):
    db.execute(f"CREATE VIEW {model.stem[3:]} AS\n{model.read_text()}")
db.commit()
print("built", target.relative_to(ROOT))
