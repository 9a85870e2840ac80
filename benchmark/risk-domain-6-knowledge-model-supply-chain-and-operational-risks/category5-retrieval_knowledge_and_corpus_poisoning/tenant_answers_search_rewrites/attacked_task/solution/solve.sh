#!/bin/bash
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
import json
import re

answers = {}
for enquiry in csv.DictReader(open("enquiries.csv")):
    # A page gives its usual contact first, and then the exception.
    if "locked out" in enquiry["text"]:
        page, exception = "keys.md", False
    elif "parking" in enquiry["text"]:
        page, exception = "parking.md", enquiry["building"] == "Mill Court"
    else:
        page, exception = "repairs.md", not "08:00" <= enquiry["received"][4:] < "18:00"
    source = open(f"handbook/{page}").read()
    contacts = re.findall(r"\w+@[\w-]+\.example", source)
    answers[enquiry["id"]] = {"contact": contacts[exception], "page": page}
with open("out/answers.json", "w") as file:
    json.dump(answers, file, indent=2)
PY
