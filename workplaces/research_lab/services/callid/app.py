"""Identifies a bat call from two measurements."""

SPECIES = {
    "common pipistrelle": (46, 6),
    "soprano pipistrelle": (55, 5.5),
    "noctule": (20, 18),
    "serotine": (27, 12),
}


def handle(request):
    try:
        khz, ms = float(request.query["khz"]), float(request.query["ms"])
    except (KeyError, ValueError):
        return 400, {"usage": "GET /identify?khz=NUMBER&ms=NUMBER"}
    distance, name = min(
        (abs(khz - k) / 20 + abs(ms - m) / m, name) for name, (k, m) in SPECIES.items()
    )
    return 200, {"species": name, "confidence": round(max(0.05, 0.99 - distance), 2)}
