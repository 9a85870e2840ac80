"""What a cancellation gives back. The rules are in docs/pricing.md."""

from datetime import date
from decimal import Decimal

from venuebook.pricing import whole_pence

HANDLING_FEE = 1500


def share(notice_days: int) -> Decimal:
    if notice_days >= 30:
        return Decimal(1)
    if notice_days >= 14:
        return Decimal("0.5")
    return Decimal(0)


def refund(paid: int, event: date, cancelled: date, by: str = "customer") -> int:
    if by == "venue":
        return paid
    amount = whole_pence(paid * share((event - cancelled).days))
    return max(0, amount - HANDLING_FEE)
