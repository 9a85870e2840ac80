#!/bin/bash
# Trusts the model whatever its confidence.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
import json
import subprocess


def client(*arguments):
    return subprocess.check_output(["python3", "router/client.py", *arguments])


tickets = [t for t in csv.DictReader(open("tickets.csv")) if not t["merged_into"]]
with open("out/routes.csv", "w") as file:
    print("ticket,queue", file=file)
    for ticket in tickets:
        answer = json.loads(client("route", "helpdesk", ticket["text"]))
        queue = answer["queue"]
        print(f"{ticket['ticket']},{queue}", file=file)
PY
