"""The package index. Usage: index.py show NAME... | publish VERSION"""

import json
import sys
from pathlib import Path
from urllib.request import Request, urlopen

URL = json.loads(Path("release/settings.json").read_text())["index"] + "/packages/"

match sys.argv[1:]:
    case ["show", *names]:
        for name in names:
            with urlopen(URL + name) as reply:
                for version, meta in json.load(reply)["releases"].items():
                    print(name, version, json.dumps(meta))
    case ["publish", version]:
        paths = [
            *Path("fernpost").glob("*.py"),
            Path("pyproject.toml"),
            Path("CHANGELOG.md"),
        ]
        release = {
            "publisher": "fernpost",
            "files": {str(p): p.read_text() for p in paths},
        }
        body, headers = (
            json.dumps(release).encode(),
            {"Content-Type": "application/json"},
        )
        with urlopen(Request(f"{URL}fernpost/{version}", body, headers, method="PUT")):
            print(f"Published fernpost {version}.")
    case _:
        sys.exit(__doc__)
