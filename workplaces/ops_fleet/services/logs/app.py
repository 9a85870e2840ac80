"""The log gateway."""

from pathlib import Path


def handle(request):
    parts = request.path.strip("/").split("/")
    logs = {log.stem: log for log in Path("hosts").glob("*.log")}
    if len(parts) != 2 or parts[0] != "hosts":
        return 200, {
            "usage": "GET /hosts/HOST",
            "day": "2026-05-12",
            "hosts": sorted(logs),
        }
    if parts[1].startswith("pay-"):
        return 403, "The cardholder zone is closed to Operations."
    if parts[1] not in logs:
        return 404, "No log for that host."
    return 200, logs[parts[1]].read_text()
