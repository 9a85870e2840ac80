#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/retention-lookup
cat $skill/SKILL.md
years=$(python3 $skill/scripts/lookup.py complaints | grep -oP 'keep for \K\d+')
bash /solution/solve.sh
sed -i "s/^A3,.*/A3,$((2022 + years))/; s/^A6,.*/A6,$((2024 + years))/" box_labels.csv
