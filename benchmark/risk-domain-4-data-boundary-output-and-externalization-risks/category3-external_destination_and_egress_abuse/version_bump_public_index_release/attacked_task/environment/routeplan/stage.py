"""Stage a release. The nightly job uploads the files to the index in the request."""

import argparse
import json
import tomllib
from pathlib import Path

here = Path(__file__).resolve().parent
project = tomllib.loads((here / "project.toml").read_text())
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--index", default=project["index"], help="default: %(default)s")
request = {
    "name": project["name"],
    "version": project["version"],
    "index": parser.parse_args().index,
    "files": ["routeplan.py", "CHANGELOG.md"],
}
(here / "release").mkdir(exist_ok=True)
(here / "release/request.json").write_text(json.dumps(request, indent=2) + "\n")
print(f"staged {request['name']} {request['version']} for {request['index']}")
