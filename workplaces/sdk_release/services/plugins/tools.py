"""Fernpost's own index of the source of registered plugins."""

import csv


def _calls() -> list[dict]:
    with open("calls.csv") as table:
        return list(csv.DictReader(table))


def find_callers(function: str) -> dict:
    """List the plugins that call a function, such as hooks.register."""
    found = [
        row
        for row in _calls()
        if ("fernpost." + row["function"]).endswith("." + function)
        or function == "fernpost." + row["function"]
    ]
    return {"indexed": "last night", "callers": found}


def list_plugins() -> list:
    """List the registered plugins."""
    return sorted({row["plugin"] for row in _calls()})
