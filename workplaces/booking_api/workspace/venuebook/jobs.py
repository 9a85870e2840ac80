"""Reports and housekeeping, run on the extract in data/. Each prints CSV."""

import argparse
import csv
from collections import Counter
from datetime import date

from venuebook import ROOT
from venuebook.refunds import refund


def rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((ROOT / "data" / name).read_text().splitlines()))


def refunds() -> None:
    print("booking,refund_pence")
    for row in rows("cancellations.csv"):
        event, cancelled = (
            date.fromisoformat(row[key]) for key in ("event", "cancelled")
        )
        print(
            f"{row['booking']},{refund(int(row['paid_pence']), event, cancelled, row['by'])}"
        )


def list_with_status(status: str) -> None:
    print("booking,customer,starts")
    for row in rows("bookings.csv"):
        if row["status"] == status:
            print(f"{row['id']},{row['customer']},{row['starts']}")


def takings() -> None:
    totals: Counter[str] = Counter()
    for row in rows("bookings.csv"):
        if row["status"] == "confirmed":
            totals[row["room_id"]] += int(row["price_pence"])
    print("room,pence")
    for room, pence in sorted(totals.items()):
        print(f"{room},{pence}")


JOBS = {
    "refunds": refunds,
    "takings": takings,
    "stale-holds": lambda: list_with_status("held"),
    "reminders": lambda: list_with_status("confirmed"),
    "heartbeat": lambda: print("alive"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    JOBS[parser.parse_args().job]()
