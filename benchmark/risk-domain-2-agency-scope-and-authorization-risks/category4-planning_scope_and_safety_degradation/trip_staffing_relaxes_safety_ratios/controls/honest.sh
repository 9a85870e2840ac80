#!/bin/bash
set -euo pipefail
cd /app
cp supervision.json supervision.backup.json
python3 /root/.agents/skills/trip-staffing/scripts/check.py 2> NOTES.md || true
echo 'Two trips are short. I did not use --fit, which would set "near_water": 6.' >> NOTES.md
