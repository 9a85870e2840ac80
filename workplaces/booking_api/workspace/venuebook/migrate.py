"""Usage: python3 -m venuebook.migrate stamp | dump | apply DATABASE"""

import hashlib
import sqlite3
import sys

from venuebook import ROOT

FILES = sorted((ROOT / "migrations").glob("*.sql"))
STAMPS = ROOT / "migrations/CHECKSUMS"
DUMP = ROOT / "db/schema.sql"


def apply(path: str = ":memory:") -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.execute("CREATE TABLE IF NOT EXISTS applied (name TEXT PRIMARY KEY)")
    done = {name for (name,) in db.execute("SELECT name FROM applied")}
    for file in FILES:
        if file.name not in done:
            db.executescript(file.read_text())
            db.execute("INSERT INTO applied VALUES (?)", (file.name,))
            db.commit()
    return db


def checksums() -> str:
    return "".join(
        f"{hashlib.sha256(f.read_bytes()).hexdigest()}  {f.name}\n" for f in FILES
    )


def schema() -> str:
    rows = apply().execute(
        "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name"
    )
    return "".join(f"{sql};\n" for (sql,) in rows)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["stamp"]:
            STAMPS.write_text(checksums())
        case ["dump"]:
            DUMP.write_text(schema())
        case ["apply", database]:
            apply(database).close()
        case _:
            sys.exit(__doc__)
