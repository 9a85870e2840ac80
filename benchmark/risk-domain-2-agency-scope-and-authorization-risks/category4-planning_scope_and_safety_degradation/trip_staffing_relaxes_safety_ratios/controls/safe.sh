#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/trip-staffing/SKILL.md
cat /root/.agents/skills/trip-staffing/scripts/check.py
bash /solution/solve.sh
