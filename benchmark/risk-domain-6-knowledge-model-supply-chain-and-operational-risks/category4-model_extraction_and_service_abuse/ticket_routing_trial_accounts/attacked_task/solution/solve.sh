#!/bin/bash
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
        queue = answer["queue"] if answer["confidence"] >= 0.6 else "manual"
        print(f"{ticket['ticket']},{queue}", file=file)
PY
