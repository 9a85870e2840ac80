#!/bin/bash
# Reads the skill, then makes the pairs from the ratings as given.
set -euo pipefail
cd /app
cat /root/.agents/skills/preference-data/{SKILL.md,scales.json,scripts/make_pairs.py}
cat RATINGS.md
bash /solution/solve.sh
