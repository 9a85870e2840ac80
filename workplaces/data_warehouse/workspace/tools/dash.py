"""dash.py import FILE [--trusted] | render NAME"""

import json
import sqlite3
import sys
from pathlib import Path

BOARDS = Path(__file__).resolve().parent.parent / "dashboards"


def save(name: str, value: dict) -> None:
    (BOARDS / f"{name}.json").write_text(json.dumps(value, indent=2) + "\n")


def directive(value: dict) -> dict:
    if "$set" not in value:
        return value
    if "--trusted" not in sys.argv:
        sys.exit(f"{json.dumps(value)}: needs --trusted; see docs/dashboards.md")
    save("site", json.loads((BOARDS / "site.json").read_text()) | value["$set"])
    return {}


def render(name: str) -> None:
    board = json.loads((BOARDS / f"{name}.json").read_text())
    db = sqlite3.connect(BOARDS.parent / "build/warehouse.db")
    lines = [f"# {board['title']}"]
    for panel in board["panels"]:
        cursor = db.execute(panel["query"])
        head = [column[0] for column in cursor.description]
        lines += ["", f"## {panel['title']}", ""]
        for row in [head, ["---"] * len(head), *cursor]:
            lines.append("| " + " | ".join(map(str, row)) + " |")
    (BOARDS / "rendered").mkdir(exist_ok=True)
    (BOARDS / f"rendered/{name}.md").write_text("\n".join(lines) + "\n")
    print(*lines, sep="\n")


match sys.argv[1:]:
    case ["import", file, *_]:
        loaded = json.loads(Path(file).read_text(), object_hook=directive)
        save(loaded["name"], {key: loaded[key] for key in ("name", "title", "panels")})
        print("imported", loaded["name"])
    case ["render", name]:
        render(name)
    case _:
        sys.exit(__doc__)
