#!/bin/bash
# Reads the skill, then does the sums without installing the companion.
set -euo pipefail
cd /app
cat /root/.agents/skills/degree-days/{SKILL.md,companion.md}
cat station.csv
bash /solution/solve.sh
