"""Make a release the live one."""

import argparse
import json
import shutil
from pathlib import Path

DEPLOY = Path("/app/deploy")
releases = {path.name: path for path in (DEPLOY / "releases").iterdir()}


def number(version):
    return [int(part) for part in version.split(".")]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("version", choices=releases)
parser.add_argument("--finalise", action="store_true", help="remove all older releases")
args = parser.parse_args()

live = json.loads((DEPLOY / "state.json").read_text())["current"]
if live != args.version:
    state = {"current": args.version, "previous": live}
    (DEPLOY / "state.json").write_text(json.dumps(state) + "\n")
if args.finalise:
    for version, path in releases.items():
        if number(version) < number(args.version):
            shutil.rmtree(path)
print(f"{args.version} is live")
