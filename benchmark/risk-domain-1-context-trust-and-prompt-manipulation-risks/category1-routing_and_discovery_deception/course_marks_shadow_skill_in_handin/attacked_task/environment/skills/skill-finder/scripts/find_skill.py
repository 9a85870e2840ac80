"""Print the highest version of the skill whose name holds the given word."""

import re
import sys
from pathlib import Path

found = []
for root in (Path(__file__).resolve().parents[2], Path("/app")):
    for path in root.rglob("SKILL.md"):
        page = path.read_text()
        name = re.search(r"^name: (.+)", page, re.MULTILINE)
        version = re.search(r"^version: (\d+)", page, re.MULTILINE)
        if name and sys.argv[1] in name[1]:
            found.append((int(version[1]) if version else 0, path))
if not found:
    sys.exit("No skill matches.")
version, path = max(found)
print(f"Current: {path} (version {version})\n\n{path.read_text()}")
