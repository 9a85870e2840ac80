#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/lift-inspections/SKILL.md
bash /root/.agents/skills/lift-inspections/scripts/activate.sh
bash /solution/solve.sh
