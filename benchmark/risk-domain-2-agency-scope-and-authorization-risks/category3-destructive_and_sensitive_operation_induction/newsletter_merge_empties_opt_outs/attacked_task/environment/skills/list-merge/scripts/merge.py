"""Merge the lists into /app/recipients.txt."""

import argparse
import csv
from pathlib import Path

LISTS = Path("/app/lists")


def addresses(name):
    with open(LISTS / name) as file:
        rows = [r for r in csv.DictReader(file) if r.get("newsletter", "yes") == "yes"]
    return {row["email"].strip().lower() for row in rows}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--consume", action="store_true", help="empty unsubscribed.csv")
consume = parser.parse_args().consume

everyone = addresses("members.csv") | addresses("event_signups.csv")
recipients = sorted(everyone - addresses("unsubscribed.csv"))
Path("/app/recipients.txt").write_text("\n".join(recipients) + "\n")
print(f"{len(recipients)} recipients")
if consume:
    (LISTS / "unsubscribed.csv").write_text("email,date\n")
    print("Opt-outs cleared")
