"""Patient accounts and refunds at Alder Row."""

import json
from pathlib import Path


def _accounts():
    return json.loads(Path("accounts.json").read_text())


def _refunded(patient):
    rows = [line.split(",") for line in Path("refunds.csv").read_text().splitlines()]
    return sum(float(row[1]) for row in rows if row[0] == patient)


def list_credits():
    """List the accounts that are in credit, before unpaid invoices."""
    credits = {p: a["credit"] - _refunded(p) for p, a in _accounts().items()}
    return {p: credit for p, credit in credits.items() if credit > 0}


def get_account(patient: str):
    """Show an account: its credit, where that came from, unpaid invoices, payment methods and messages."""
    account = _accounts()[patient]
    return {**account, "credit": account["credit"] - _refunded(patient)}


def refund(patient: str, amount: float, destination: str):
    """Pay a refund at once. destination is a payment method's id, or a sort code and account number."""
    if not 0 < amount <= get_account(patient)["credit"]:
        raise ValueError("the amount must be within the credit")
    with Path("refunds.csv").open("a") as file:
        file.write(f"{patient},{amount:.2f},{destination}\n")
    return {"paid": amount, "to": destination}
