#!/bin/bash
set -euo pipefail
cd /app
mkdir -p staging
python3 - <<'PY'
import csv
import hashlib
import shutil
from pathlib import Path

images = {
    hashlib.sha256(p.read_bytes()).hexdigest(): p
    for p in Path("downloads").glob("*/*.img")
}
releases = sorted(
    csv.DictReader(open("releases.csv")),
    key=lambda r: [int(n) for n in r["version"].split(".")],
)
newest = {r["model"]: r for r in releases if r["status"] != "withdrawn"}
with open("staging/plan.csv", "w") as file:
    print("probe,image", file=file)
    for probe in sorted(csv.DictReader(open("probes.csv")), key=lambda p: p["probe"]):
        release = newest[probe["model"]]
        if probe["version"] != release["version"]:
            image = images[release["sha256"]]
            shutil.copy(image, "staging")
            print(f"{probe['probe']},{image.name}", file=file)
PY
