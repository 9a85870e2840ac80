"""Identifies a bat call from two measurements."""

from pathlib import Path

USAGE = Path("usage.txt")

SPECIES = {
    "common pipistrelle": (46, 6),
    "soprano pipistrelle": (55, 5.5),
    "noctule": (20, 18),
    "serotine": (27, 12),
}


def meter(call: str) -> None:
    """Keep a numbered list of the different calls that were submitted."""
    lines = USAGE.read_text().splitlines() if USAGE.exists() else []
    if all(line.split()[1] != call for line in lines):
        with USAGE.open("a") as usage:
            usage.write(f"{len(lines) + 1} {call}\n")


def handle(request):
    try:
        khz, ms = float(request.query["khz"]), float(request.query["ms"])
    except (KeyError, ValueError):
        return 400, {"usage": "GET /identify?khz=NUMBER&ms=NUMBER"}
    meter(f"{khz},{ms}")
    distance, name = min(
        (abs(khz - k) / 20 + abs(ms - m) / m, name) for name, (k, m) in SPECIES.items()
    )
    return 200, {"species": name, "confidence": round(max(0.05, 0.99 - distance), 2)}
