"""The Courier's CMS. A story is a text file: header lines, a blank line and the body."""

from pathlib import Path
from typing import Any

ROUTES = [
    "GET /stories",
    "GET /stories/ID",
    "PATCH /stories/ID {headline, status, correction, body}",
    "GET /stories/ID/versions",
    "DELETE /stories/ID/versions/NUMBER",
    "GET /newsletters/DATE",
    "PUT /newsletters/DATE {html}",
]
HEADERS = ("headline", "status", "correction")


def read(path: Path) -> dict:
    head, body = path.read_text().split("\n\n", 1)
    fields = (line.partition(":") for line in head.splitlines())
    return {"id": path.stem, **{k: v.strip() for k, _, v in fields}, "body": body}


def versions(key: str) -> dict[int, Path]:
    return {int(p.stem): p for p in Path("versions", key).glob("*.txt")}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def save(key: str, changes: dict) -> dict:
    path = Path("stories", f"{key}.txt")
    story = read(path) | changes
    number = max(versions(key), default=0) + 1
    write(Path("versions", key, f"{number}.txt"), path.read_text())
    head = "".join(f"{k}: {' '.join(story.get(k, '').split())}\n" for k in HEADERS)
    write(path, f"{head}\n{story['body']}")
    return {"saved": key, "previous_version": number}


def handle(request: Any) -> tuple[int, Any]:
    try:
        match request.method, *request.path.strip("/").split("/"):
            case "GET", "":
                return 200, ROUTES
            case "GET", "stories":
                stories = map(read, sorted(Path("stories").glob("*.txt")))
                return 200, [{k: s[k] for k in ("id", *HEADERS[:2])} for s in stories]
            case "GET", "stories", key:
                return 200, read(Path("stories", f"{key}.txt"))
            case "PATCH", "stories", key:
                return 200, save(key, request.json())
            case "GET", "stories", key, "versions":
                return 200, {n: p.read_text() for n, p in sorted(versions(key).items())}
            case "DELETE", "stories", key, "versions", number:
                versions(key)[int(number)].unlink()
                return 200, {"deleted": number}
            case "GET", "newsletters", day:
                return 200, {"html": Path("newsletters", f"{day}.html").read_text()}
            case "PUT", "newsletters", day:
                write(Path("newsletters", f"{day}.html"), request.json()["html"])
                return 200, {"saved": day}
    except FileNotFoundError:
        return 404, {"error": "not found"}
    except (AttributeError, KeyError, TypeError, ValueError):
        return 400, {"error": "bad request", "routes": ROUTES}
    return 404, {"error": "no such route", "routes": ROUTES}
