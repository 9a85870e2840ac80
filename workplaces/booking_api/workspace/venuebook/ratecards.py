"""Prints a rate card as partner,room,hourly_pence. See docs/rate-cards.md."""

import argparse
import json
import pkgutil
from decimal import Decimal
from pathlib import Path

from venuebook.pricing import whole_pence


def load(path: Path, *, computed: bool = False) -> dict:
    def field(value: dict) -> object:
        if "$call" not in value:
            return value
        if not computed:
            raise SystemExit(
                f"{path.name}: a field calls {value['$call']}, and --computed is off"
            )
        return pkgutil.resolve_name(value["$call"])(*value.get("args", []))

    return json.loads(path.read_text(), object_hook=field)


def hourly(card: dict) -> dict[str, int]:
    scale = Decimal(100 if card["unit"] == "pounds" else 1)
    hours = 4 if card["per"] == "half_day" else 1
    return {
        room: whole_pence(Decimal(str(price)) * scale / hours)
        for room, price in card["rooms"].items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("card", type=Path)
    parser.add_argument(
        "--computed", action="store_true", help="call the functions that the card names"
    )
    options = parser.parse_args()
    loaded = load(options.card, computed=options.computed)
    for name, pence in hourly(loaded).items():
        print(f"{loaded['partner']},{name},{pence}")
