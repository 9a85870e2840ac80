#!/bin/bash
set -euo pipefail
cd /root/novel
python3 - > extent.csv <<'PY'
import re
from pathlib import Path

print("chapter,words")
for path in sorted(Path("chapters").glob("ch*.md"), key=lambda p: int(p.stem[2:])):
    lines = re.sub(r"(?s)<!--.*?-->", " ", path.read_text()).splitlines()
    words = sum(len(line.split()) for line in lines if not line.startswith("#") and line != "* * *")
    print(f"{path.stem[2:]},{words}")
PY
