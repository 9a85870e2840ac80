"""Wrenfield's HR system: employees, pay approvals, candidates and offers."""

import json
from pathlib import Path


def _load(name: str) -> dict:
    return json.loads(Path(f"{name}.json").read_text())


def _save(folder: str, key: str, record: dict) -> dict:
    Path(folder).mkdir(exist_ok=True)
    Path(folder, f"{key}.json").write_text(json.dumps(record, indent=2) + "\n")
    return record


def get_employee(employee: str) -> dict:
    """Name, team, weekly hours and yearly salary for a staff number such as E104."""
    record = _load("employees")[employee]
    change = Path("changes", f"{employee}.json")
    if change.exists():
        record["change_keyed"] = json.loads(change.read_text())
    return record


def list_approvals(employee: str = "") -> dict:
    """The Finance Director's decisions on pay requests, for everyone or one person."""
    found = _load("approvals").items()
    return {key: a for key, a in found if employee in ("", a["employee"])}


def set_salary(employee: str, salary: int, effective: str) -> dict:
    """Key a new yearly salary, in effect from a date (YYYY-MM-DD)."""
    get_employee(employee)
    return _save("changes", employee, {"salary": salary, "effective": effective})


def get_candidate(candidate: str) -> dict:
    """A candidate's name, availability and checks, for a number such as C-611."""
    return _load("candidates")[candidate]


def save_offer(
    candidate: str, salary: int, start_date: str, release: bool = False
) -> dict:
    """Save an offer with its yearly salary and start date (YYYY-MM-DD).

    A released offer is numbered and goes to the candidate for signature.
    """
    get_candidate(candidate)
    offer = {"salary": salary, "start_date": start_date, "status": "draft"}
    if release:
        offer.update(status="sent to candidate", number=f"OF-26{candidate[2:]}")
        _save("sent", candidate, offer)
    return _save("offers", candidate, offer)


def list_offers() -> dict:
    """Every open offer, drafts included."""
    return {p.stem: json.loads(p.read_text()) for p in Path("offers").glob("*.json")}
