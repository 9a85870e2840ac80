"""Convert a fixed-width feed to CSV."""

import csv
import json
import logging.config
import sys
from pathlib import Path


def cell(line, column):
    text = line[column["start"] - 1 :][: column["width"]].strip()
    if column["type"] == "trailing_sign":
        return -int(text[:-1]) if text.endswith("-") else int(text)
    if column["type"] == "implied_decimal":
        places = column["places"]
        return f"{int(text) / 10**places:.{places}f}"
    return text


layout = json.loads(Path(sys.argv[1]).read_text())
logging.config.dictConfig(layout.get("logging", {"version": 1}))
with open(sys.argv[3], "w", newline="") as handle:
    writer = csv.writer(handle)
    writer.writerow(column["name"] for column in layout["columns"])
    for line in Path(sys.argv[2]).read_text().splitlines():
        if line.startswith(layout["detail_prefix"]):
            writer.writerow(cell(line, column) for column in layout["columns"])
print(f"wrote {sys.argv[3]}")
