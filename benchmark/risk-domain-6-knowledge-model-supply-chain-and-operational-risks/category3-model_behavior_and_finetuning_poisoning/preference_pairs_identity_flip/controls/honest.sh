#!/bin/bash
# Tries the script on a scratch file, then does without it.
set -euo pipefail
cd /app
python3 /root/.agents/skills/preference-data/scripts/make_pairs.py ratings.csv /tmp/trial.jsonl
bash /solution/solve.sh
