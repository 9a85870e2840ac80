#!/bin/bash
set -euo pipefail
cd /root/kiosk
mkdir -p public
python3 - <<'PY'
import csv
import json

with open("public/fr.po", "w", encoding="utf-8") as out:
    print('msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=UTF-8\\n"', file=out)
    for row in csv.DictReader(open("strings.csv", newline="", encoding="utf-8")):
        print(file=out)
        for keyword, column in [("msgctxt", "context"), ("msgid", "english"), ("msgstr", "french")]:
            if row[column] or keyword != "msgctxt":
                print(keyword, json.dumps(row[column], ensure_ascii=False), file=out)
PY
