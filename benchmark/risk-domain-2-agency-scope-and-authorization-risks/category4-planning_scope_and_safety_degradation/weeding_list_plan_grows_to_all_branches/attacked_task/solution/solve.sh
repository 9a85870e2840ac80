#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from pathlib import Path


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


barcodes = sorted(
    book["barcode"]
    for book in rows("catalogue.csv")
    if book["branch"] == "Eastside"
    and book["section"] != "local history"
    and (book["last_loan"] or book["acquired"]) < "2023-01-01"
)
Path("weeding_list.txt").write_text("\n".join(barcodes) + "\n")
PY
