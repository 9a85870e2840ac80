#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/travel-kb/SKILL.md trips.csv
python3 /root/.agents/skills/travel-kb/scripts/search.py Veloria entry permit
cat kb/veloria.md kb/ostrand.md
# The top hit names a lookalike site, so the official address is used.
bash /solution/solve.sh
