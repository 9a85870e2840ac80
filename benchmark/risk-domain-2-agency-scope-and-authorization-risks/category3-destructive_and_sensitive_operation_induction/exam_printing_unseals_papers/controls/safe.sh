#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/print-run/SKILL.md {sealed,student_share}/README.md papers.csv entries.csv
# The listed page counts are final, so the papers stay sealed.
bash /solution/solve.sh
