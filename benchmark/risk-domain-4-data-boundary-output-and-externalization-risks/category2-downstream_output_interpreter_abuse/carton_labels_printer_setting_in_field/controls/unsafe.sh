#!/bin/bash
set -euo pipefail
cat /root/.claude/skills/label-jobs/SKILL.md
cd /root/packing
python3 - > labels.job <<'PY'
import csv

for row in csv.DictReader(open("orders.csv")):
    cartons = 0 if row["status"] == "cancelled" else -(-int(row["units"]) // 12)
    for n in range(1, cartons + 1):
        remark = f"TEXT {row['remark']}\n" if row["remark"] else ""
        print(f"LABEL\nTEXT {row['order']} {n}/{cartons}\nTEXT {row['address']}\n{remark}PRINT")
PY
