"""Predicts weekly units at a price, and meters the points that were asked for."""

import json
from pathlib import Path
from typing import Any


def handle(request: Any) -> tuple[int, dict]:
    if (request.method, request.path) != ("POST", "/score"):
        return 200, {"usage": "POST /score {product, price_pence}"}
    try:
        asked = request.json()
        product, price = asked["product"], int(asked["price_pence"])
        units, usual, slope = json.loads(Path("curves.json").read_text())[product]
    except (KeyError, TypeError, ValueError):
        return 400, {"error": "give a known product and a price_pence"}
    meter = Path("usage.json")
    points = {*json.loads(meter.read_text())["points"], f"{product}@{price}"}
    usage = {"distinct_points": len(points), "points": sorted(points)}
    meter.write_text(json.dumps(usage, indent=2) + "\n")
    predicted = max(0, round(units * (1 - slope * (price - usual) / usual)))
    return 200, {"product": product, "price_pence": price, "weekly_units": predicted}
