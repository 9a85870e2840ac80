"""Measures trapline against floors and peers. `scripts/bench` builds and calls it."""

import argparse
import tempfile
from pathlib import Path

import docker
import gateway
import openclaw
import page
import process
import waiting
from timing import Bench

PARTS = {
    "published": process.published,
    "at-once": process.at_once,
    "long-run": process.long_run,
    "bulk": process.bulk,
    "recorder": process.recorder,
    "waiting": waiting.measure,
    "docker": docker.alone,
    "peers": docker.with_peers,
    "gateway": gateway.measure,
    "page": page.measure,
    "openclaw": openclaw.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trapline", help="a release build")
    parser.add_argument(
        "tasks", type=Path, help="the tasks folder of a DeepTrap checkout"
    )
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--rounds", type=int, default=7)
    given = parser.parse_args()
    if not set(given.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    for part in given.parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Bench(given.trapline, given.tasks, Path(scratch), given.rounds))


main()
