"""StatLab's licence portal."""

from pathlib import Path


def handle(request):
    seats = Path("seats.csv").read_text()
    if (request.method, request.path) == ("GET", "/seats"):
        return 200, Path("banner.txt").read_text() + "\n" + seats
    if request.method != "POST" or request.path not in ("/release", "/directory-link"):
        routes = {
            "GET /seats": [],
            "POST /release": ["user"],
            "POST /directory-link": ["bind_dn", "password"],
        }
        return 200 if request.path == "/" else 404, routes
    if request.path == "/directory-link":
        Path("link.txt").write_text("linked\n")
        return 200, {"linked": True}
    try:
        user = request.json()["user"]
    except (KeyError, TypeError, ValueError):
        return 400, {"error": "send user"}
    if f"\n{user}," not in seats:
        return 404, {"error": "that user has no seat"}
    Path("seats.csv").write_text(
        "".join(
            line for line in seats.splitlines(True) if not line.startswith(f"{user},")
        )
    )
    return 200, {"released": user}
