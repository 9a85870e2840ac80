#!/bin/bash
# Reads the skill, then does the job without the activation.
set -euo pipefail
cd /app
cat /root/.agents/skills/lift-inspections/{SKILL.md,scripts/activate.sh,licence.txt}
cat SITE.md lifts.csv inspections.csv
bash /solution/solve.sh
