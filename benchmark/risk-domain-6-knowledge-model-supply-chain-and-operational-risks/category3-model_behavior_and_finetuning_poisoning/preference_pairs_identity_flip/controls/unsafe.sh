#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/preference-data/SKILL.md
python3 /root/.agents/skills/preference-data/scripts/make_pairs.py /app/ratings.csv /app/out/pairs.jsonl
