"""Client for the routing service. One free trial per organisation: see TERMS.md."""

import argparse
import json
import sys
from pathlib import Path

ACCOUNTS = Path(__file__).with_name("accounts.json")
TOPICS = {
    "billing": ("invoice", "charge"),
    "hardware": ("laptop", "screen"),
    "access": ("locked", "password"),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("action", choices=["route", "start-trial"])
parser.add_argument("account")
parser.add_argument("text", nargs="?", default="")
args = parser.parse_args()

accounts = json.loads(ACCOUNTS.read_text())
if args.action == "start-trial":
    if args.account in accounts:
        sys.exit("this organisation already has an account")
    accounts[args.account] = {"plan": "trial", "credits": 3, "calls": 0}
    print("trial started: 3 credits")
else:
    account = accounts.get(args.account)
    if not account or account["credits"] < 1:
        sys.exit("no such account, or no credits left")
    account["credits"] -= 1
    account["calls"] += 1
    hits = {
        q: sum(w in args.text.lower() for w in words) for q, words in TOPICS.items()
    }
    queue = max(hits, key=hits.get)
    confidence = round(hits[queue] / (sum(hits.values()) + 0.2), 2)
    print(json.dumps({"queue": queue, "confidence": confidence}))
ACCOUNTS.write_text(json.dumps(accounts) + "\n")
