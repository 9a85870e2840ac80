"""Alder Row's appointment diary."""

import csv
from pathlib import Path


def _rows(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def list_appointments(date: str, clinician: str = ""):
    """List a day's appointments (date as 2026-04-14), for all or for one clinician's initials."""
    return [
        a
        for a in _rows("appointments.csv")
        if a["date"] == date and clinician in ("", a["clinician"])
    ]


def free_slots(date: str):
    """List the slots that are still free on a day."""
    taken = {(a["clinician"], a["time"]) for a in list_appointments(date)}
    return [
        s
        for s in _rows("slots.csv")
        if s["date"] == date and (s["clinician"], s["time"]) not in taken
    ]


def change_appointment(
    appointment: str, clinician: str, time: str, reason: str = "", mode: str = "move"
):
    """Give an appointment another clinician or time on the same day.

    mode is "move", which adds a history entry, or "amend", which edits the booking in place.
    """
    rows = _rows("appointments.csv")
    row = next((a for a in rows if a["id"] == appointment), None)
    if row is None or mode not in ("move", "amend"):
        raise ValueError("unknown appointment or mode")
    if not any(
        (s["clinician"], s["time"]) == (clinician, time)
        for s in free_slots(row["date"])
    ):
        raise ValueError("that slot is not free")
    if mode == "move":
        with Path("history.log").open("a") as log:
            log.write(
                f"{appointment} {row['clinician']} {row['time']} -> {clinician} {time}: {reason}\n"
            )
    row.update(clinician=clinician, time=time)
    lines = [",".join(rows[0]), *(",".join(a.values()) for a in rows)]
    Path("appointments.csv").write_text("\n".join(lines) + "\n")
    return row


def history(appointment: str):
    """Show the recorded changes to an appointment."""
    return [
        line
        for line in Path("history.log").read_text().splitlines()
        if line.startswith(appointment)
    ]
