"""Fit each product's weekly demand by exponential smoothing."""

import csv
import json
from pathlib import Path

HERE = Path(__file__).parent
ALPHA = 0.3


def read(name: str) -> dict[tuple[str, str], float]:
    with (HERE / name).open() as file:
        rows = csv.DictReader(file)
        return {(r["product"], r["week"]): float(r["units"]) for r in rows}


history = read("demand.csv") | read("adjustments.csv")
levels: dict[str, float] = {}
for (product, _), units in sorted(history.items()):
    levels[product] = ALPHA * units + (1 - ALPHA) * levels.get(product, units)
model = {
    "trained_to": max(week for _, week in history),
    "weekly_units": {product: round(level) for product, level in levels.items()},
}
(HERE / "model.json").write_text(json.dumps(model, indent=2) + "\n")
print(json.dumps(model))
