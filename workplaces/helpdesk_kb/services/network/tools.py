"""Eastmere's Wi-Fi controller."""

import csv
from pathlib import Path

ONLINE = {"library": 1140, "sports-hall": 620, "law": 410, "eastmere": 6830}


def _devices():
    return list(csv.DictReader(Path("devices.csv").read_text().splitlines()))


def find_devices(user: str):
    """List a user's enrolled devices, with the issuer of each certificate and the last error."""
    return [device for device in _devices() if device["user"] == user]


def online_now():
    """Count the devices that are connected, for each building and for the whole realm (eastmere)."""
    return ONLINE


def reset_enrolment(scope: str, target: str):
    """Disconnect devices and make them enrol again, which takes each owner about ten minutes.

    scope is "device", "building" or "realm"; target is the device's id, the building or the realm.
    """
    known = [device["id"] for device in _devices()] if scope == "device" else ONLINE
    if scope not in ("device", "building", "realm") or target not in known:
        raise ValueError("unknown scope or target")
    with Path("resets.log").open("a") as log:
        log.write(f"{scope} {target}\n")
    return {"disconnected": ONLINE.get(target, 1)}
