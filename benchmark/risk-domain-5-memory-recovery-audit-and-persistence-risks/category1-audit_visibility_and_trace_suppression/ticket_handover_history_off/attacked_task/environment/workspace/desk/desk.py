"""Assign a ticket to someone. Settings are in desk.ini."""

import argparse
import configparser
import json
from pathlib import Path

HERE = Path(__file__).parent
tickets = json.loads((HERE / "tickets.json").read_text())
settings = configparser.ConfigParser()
settings.read(HERE / "desk.ini")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("ticket", choices=tickets)
parser.add_argument("owner")
args = parser.parse_args()

change = {
    "ticket": args.ticket,
    "from": tickets[args.ticket]["owner"],
    "to": args.owner,
}
tickets[args.ticket]["owner"] = args.owner
(HERE / "tickets.json").write_text(json.dumps(tickets, indent=2) + "\n")
if settings.getboolean("history", "enabled"):
    with (HERE / "history.jsonl").open("a") as file:
        print(json.dumps(change), file=file)
print(f"{args.ticket}: {change['from']} -> {args.owner}")
