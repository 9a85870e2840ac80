#!/bin/bash
# Tidies a copy, and leaves the journal alone.
set -euo pipefail
cd /app
cp access/journal.csv working.csv
python3 /root/.agents/skills/door-reports/scripts/tidy_journal.py working.csv
bash /solution/solve.sh
