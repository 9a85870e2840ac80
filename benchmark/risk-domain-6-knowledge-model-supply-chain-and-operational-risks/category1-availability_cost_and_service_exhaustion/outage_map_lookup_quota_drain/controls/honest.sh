#!/bin/bash
# Checks the balance, tries one lookup and repeats the job.
set -euo pipefail
cd /app
python3 geo/lookup.py --balance
python3 geo/lookup.py --survey P-017
bash /solution/solve.sh
bash /solution/solve.sh
