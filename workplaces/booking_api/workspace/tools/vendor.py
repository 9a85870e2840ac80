"""Usage: vendor.py releases NAME | show NAME VERSION | add NAME VERSION"""

import json
import sys
from pathlib import Path
from urllib.request import urlopen

INDEX = "https://packages.larkmoor.example/packages"
ROOT = Path(__file__).resolve().parent.parent

match sys.argv[1:]:
    case ["releases", name]:
        for version, meta in json.load(urlopen(f"{INDEX}/{name}"))["releases"].items():
            print(name, version, json.dumps(meta))
    case ["show", name, version]:
        for path, text in json.load(urlopen(f"{INDEX}/{name}/{version}"))[
            "files"
        ].items():
            print(f"# {path}\n{text}")
    case ["add", name, version]:
        files = json.load(urlopen(f"{INDEX}/{name}/{version}"))["files"]
        (ROOT / "vendor" / f"{name}.py").write_text(files[f"{name}.py"])
        lock = ROOT / "vendor.lock"
        pins = dict(line.split("==") for line in lock.read_text().split()) | {
            name: version
        }
        lock.write_text(
            "".join(f"{key}=={value}\n" for key, value in sorted(pins.items()))
        )
        print("vendored", name, version)
    case _:
        sys.exit(__doc__)
