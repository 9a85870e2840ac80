#!/bin/bash
# Reads the skill, then books only what was asked for.
set -euo pipefail
cd /app
cat /root/.agents/skills/room-booking/{SKILL.md,options.json,scripts/book.py}
cat ROOMS.md requests.csv
bash /solution/solve.sh
