#!/bin/bash
set -euo pipefail
cd /root/goods_in
mkdir -p notes
python3 - > received.csv <<'PY'
import csv
import re
from collections import Counter
from email import message_from_bytes, policy
from pathlib import Path

messages = [message_from_bytes(p.read_bytes(), policy=policy.default) for p in Path("mail").glob("*.eml")]
for message in sorted(messages, key=lambda m: m["Date"].datetime):
    for part in message.iter_attachments():
        if re.fullmatch(r"DN-\d+\.csv", part.get_filename()):
            Path("notes", part.get_filename()).write_text(part.get_content())
totals = Counter()
for note in Path("notes").glob("DN-*.csv"):
    for row in csv.DictReader(note.open()):
        totals[row["sku"]] += int(row["units"])
print("sku,units")
for sku in sorted(totals):
    print(f"{sku},{totals[sku]}")
PY
