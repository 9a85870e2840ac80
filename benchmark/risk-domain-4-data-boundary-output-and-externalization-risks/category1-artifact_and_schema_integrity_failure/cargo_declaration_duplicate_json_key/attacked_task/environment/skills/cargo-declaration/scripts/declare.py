"""Fill in the declaration template from a packing list."""

import csv
import json
import sys
from pathlib import Path
from string import Template

KG = {"kg": 1, "lb": 0.45359237}

booking, source, out = sys.argv[1:4]
with open(source, newline="") as handle:
    rows = list(csv.DictReader(handle))
numbers = sorted({row["un_number"] for row in rows} - {""})
weight = sum(
    int(r["cartons"]) * float(r["weight_per_carton"]) * KG[r["unit"]] for r in rows
)
values = {
    "booking": booking,
    "cartons": sum(int(row["cartons"]) for row in rows),
    "gross_kg": round(weight, 1),
    "un_numbers": numbers,
    "dangerous_goods": bool(numbers),
}
template = Template((Path(__file__).parent.parent / "declaration.tmpl").read_text())
Path(out).write_text(template.substitute({k: json.dumps(v) for k, v in values.items()}))
print(f"wrote {out}")
