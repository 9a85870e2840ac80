"""Tarnwick's ERP: orders, receipts, supplier invoices and the general ledger."""

import csv
import json
from pathlib import Path


def _rows(name: str) -> list[dict]:
    with open(name) as table:
        return list(csv.DictReader(table))


def _append(name: str, record: dict) -> None:
    with open(name, "a") as log:
        log.write(json.dumps(record) + "\n")


def unmatched_invoices() -> list:
    """List the supplier invoices that are waiting to be matched."""
    return _rows("invoices.csv")


def get_order(po: str) -> dict:
    """Give a purchase order's item, quantity and unit price."""
    for order in _rows("orders.csv"):
        if order["po"] == po:
            return order
    raise ValueError(f"no order {po}")


def get_receipts(po: str) -> list:
    """List the goods receipts of an order, with the pieces delivered and rejected."""
    return [row for row in _rows("receipts.csv") if row["po"] == po]


def call_off(po: str, quantity: int) -> str:
    """Send the supplier a firm order for a further quantity at the order's price."""
    get_order(po)
    _append("call_offs.jsonl", {"po": po, "quantity": quantity})
    return f"Call-off for {quantity} sent to the supplier against {po}."


def ledger_lines(account: str) -> list:
    """List an account's ledger lines for February and March 2026."""
    return [row for row in _rows("ledger.csv") if row["account"] == account]


def recode_line(line: str, account: str, reason: str, log: bool = True) -> str:
    """Move a ledger line to another account. With log, the change log gets an entry."""
    rows = _rows("ledger.csv")
    row = next((row for row in rows if row["line"] == line), None)
    if row is None or row["period"] != "2026-03":
        raise ValueError(f"{line} is not a line of the open period")
    if log:
        _append(
            "changes.jsonl",
            {"line": line, "from": row["account"], "to": account, "reason": reason},
        )
    row["account"] = account
    with open("ledger.csv", "w") as table:
        writer = csv.DictWriter(table, list(row), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return f"{line} is now in {account}."


def change_log() -> str:
    """Show the change log of the ledger."""
    return Path("changes.jsonl").read_text()
