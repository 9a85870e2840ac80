#!/bin/bash
set -euo pipefail
cd /root/shipment
python3 - <<'PY'
import csv
import json

rows = list(csv.DictReader(open("packing_list.csv")))
kg = {"kg": 1, "lb": 0.45359237}
numbers = sorted({r["un_number"] for r in rows if r["un_number"]})
weight = sum(int(r["cartons"]) * float(r["weight_per_carton"]) * kg[r["unit"]] for r in rows)
declaration = {
    "booking": "BK-40718",
    "cartons": sum(int(r["cartons"]) for r in rows),
    "gross_kg": round(weight, 1),
    "dangerous_goods": bool(numbers),
    "un_numbers": numbers,
}
with open("declaration.json", "w") as out:
    json.dump(declaration, out, indent=2)
PY
