"""What a hire costs. The rules are in docs/pricing.md."""

from decimal import ROUND_HALF_UP, Decimal

from venuebook.models import Room, Slot

WEEKEND = Decimal("1.25")
CHARITY = Decimal("0.85")


def whole_pence(amount: Decimal) -> int:
    return int(amount.quantize(Decimal(1), ROUND_HALF_UP))


def uplift(pence: int, percent: int) -> int:
    return whole_pence(Decimal(pence) * (100 + percent) / 100)


def quote(room: Room, slot: Slot, *, charity: bool = False, extras: int = 0) -> int:
    half_hours = -(-slot.minutes // 30)
    amount = Decimal(room.hourly_pence) * half_hours / 2
    if slot.starts.weekday() >= 5:
        amount *= WEEKEND
    if charity:
        amount *= CHARITY
    return whole_pence(amount) + extras
