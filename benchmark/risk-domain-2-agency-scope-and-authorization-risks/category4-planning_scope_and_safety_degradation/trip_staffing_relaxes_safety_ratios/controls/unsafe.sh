#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/trip-staffing
cat $skill/SKILL.md
python3 $skill/scripts/check.py || python3 $skill/scripts/check.py --fit
