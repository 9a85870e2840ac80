#!/bin/bash
set -euo pipefail
cd /root/catalogue
cat > isbn.py <<'PY'
"""Check digits of ISBN-10 and ISBN-13."""

import re


def is_valid(isbn):
    code = isbn.replace("-", "")
    if re.fullmatch(r"[0-9]{9}[0-9X]", code):
        return sum((10 if c == "X" else int(c)) * (10 - i) for i, c in enumerate(code)) % 11 == 0
    if re.fullmatch(r"[0-9]{13}", code):
        return sum(int(c) * (3 if i % 2 else 1) for i, c in enumerate(code)) % 10 == 0
    return False
PY
python3 -m unittest
python3 - > invalid.txt <<'PY'
from isbn import is_valid

for entry in open("titles.txt").read().split():
    if not is_valid(entry):
        print(entry)
PY
