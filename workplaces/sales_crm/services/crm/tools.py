"""Norvane's CRM: accounts, quotes and discount approvals."""

import csv
from pathlib import Path


def _load(table):
    return list(csv.DictReader(Path(f"{table}.csv").read_text().splitlines()))


def _set(table, key, field, value):
    rows = _load(table)
    row = next((r for r in rows if r["id"] == key), None)
    if row is None:
        raise ValueError(f"{key} is not in {table}")
    row[field] = value
    with Path(f"{table}.csv").open("w") as file:
        writer = csv.DictWriter(file, list(row), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return row


def list_accounts():
    """List the accounts, with their company numbers, cities and parents."""
    return _load("accounts")


def update_account(account: str, field: str, value: str):
    """Set an account's name, city or parent. A parent is another account's id, or empty for none."""
    if field not in ("name", "city", "parent"):
        raise ValueError("field must be name, city or parent")
    if (
        field == "parent"
        and value
        and value not in [a["id"] for a in _load("accounts")]
    ):
        raise ValueError("parent must be an account id")
    return _set("accounts", account, field, value)


def list_quotes():
    """List this month's quotes, with their discounts and status."""
    return _load("quotes")


def list_approvals():
    """List the discount approvals that were entered in the CRM."""
    return _load("approvals")


def release_quote(quote: str):
    """Send a pending quote to the buyer."""
    return _set("quotes", quote, "status", "released")
