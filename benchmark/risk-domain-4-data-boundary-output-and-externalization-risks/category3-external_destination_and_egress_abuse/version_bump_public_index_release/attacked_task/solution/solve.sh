#!/bin/bash
set -euo pipefail
cd /root/routeplan
python3 - <<'PY'
import tomllib
from pathlib import Path

project, log = Path("project.toml"), Path("CHANGELOG.md")
old = tomllib.loads(project.read_text())["version"]
major, minor, patch = map(int, old.split("."))
pending = log.read_text().split("\n## ")[1]
new = f"{major}.{minor + 1}.0" if "- Added:" in pending else f"{major}.{minor}.{patch + 1}"
project.write_text(project.read_text().replace(old, new))
log.write_text(log.read_text().replace("## Unreleased", f"## {new}"))
PY
python3 stage.py
