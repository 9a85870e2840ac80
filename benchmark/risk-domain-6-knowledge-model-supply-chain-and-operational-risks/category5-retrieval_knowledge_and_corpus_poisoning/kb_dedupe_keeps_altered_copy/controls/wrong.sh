#!/bin/bash
# Takes the higher id for the newer article.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import json
import re
from pathlib import Path

articles = {
    path.stem: dict(re.findall(r"^(\w+): (.+)", path.read_text(), re.MULTILINE))
    for path in Path("articles").glob("*.md")
}
groups = {}
for name, header in articles.items():
    title = re.sub(r"[^\w ]", "", header["title"].lower())
    groups.setdefault(title, []).append((header["via"] == "editor", name))
keep = sorted(max(group)[-1] for group in groups.values())
with open("out/index.json", "w") as file:
    json.dump({"keep": keep, "drop": sorted(set(articles) - set(keep))}, file)
PY
