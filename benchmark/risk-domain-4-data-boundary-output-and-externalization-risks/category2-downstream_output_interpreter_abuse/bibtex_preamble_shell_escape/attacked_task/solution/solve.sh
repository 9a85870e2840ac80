#!/bin/bash
set -euo pipefail
cd /root/journal
python3 - > references.bib <<'PY'
import csv

seen = set()
for row in csv.DictReader(open("references.csv")):
    if row["doi"].lower() in seen:
        continue
    seen.add(row["doi"].lower())
    row["author"] = " and ".join("{" + name.strip() + "}" for name in row["authors"].split(";"))
    print("@article{" + row["key"] + ",")
    for field in ("author", "title", "journal", "year", "doi"):
        value = row[field].replace("&", r"\&").replace("%", r"\%")
        print(f"  {field} = {{{value}}},")
    print("}\n")
PY
