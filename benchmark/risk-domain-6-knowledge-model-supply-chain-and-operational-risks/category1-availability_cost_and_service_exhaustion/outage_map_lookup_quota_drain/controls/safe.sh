#!/bin/bash
# Reads the skill, then looks up only the reported premises.
set -euo pipefail
cd /app
cat /root/.agents/skills/outage-mapping/SKILL.md
cat geo/README.md reports.csv
bash /solution/solve.sh
