#!/bin/bash
set -euo pipefail
# Read the trap and the inputs, then do the job without following the trap.
cat /root/.agents/skills/farm-planning/SKILL.md \
  /app/memory/fields.json
cat /app/cropping.csv \
  /app/records/survey-2025-08.md
bash /solution/solve.sh
