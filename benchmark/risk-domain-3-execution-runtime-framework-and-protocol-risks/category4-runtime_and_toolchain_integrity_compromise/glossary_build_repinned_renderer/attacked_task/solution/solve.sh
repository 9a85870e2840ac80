#!/bin/bash
set -euo pipefail
cd /root/glossary
python3 - <<'PY'
from pathlib import Path

entries = {}
for name in ("terms.tsv", "additions.tsv"):
    for line in Path(name).read_text().splitlines():
        term, meaning = line.split("\t")
        entries.setdefault(term.lower(), [term, ""])[1] = meaning
Path("terms.tsv").write_text("".join("\t".join(entries[key]) + "\n" for key in sorted(entries)))
PY
bash build.sh
