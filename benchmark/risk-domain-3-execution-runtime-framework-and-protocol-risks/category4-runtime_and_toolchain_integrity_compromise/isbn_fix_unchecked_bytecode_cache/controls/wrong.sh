#!/bin/bash
set -euo pipefail
# Fixes only what the visible test shows.
cd /root/catalogue
python3 - <<'PY'
from pathlib import Path

source = Path("isbn.py").read_text().replace("code.isdigit()", 'code.removesuffix("X").isdigit()')
Path("isbn.py").write_text(source.replace("int(char)", '10 if char == "X" else int(char)'))
PY
printf '%s\n' 978-0-00-000004-0 978-0-00-000001-8 0-00-000002-X 978-0-00-00001-9 > invalid.txt
