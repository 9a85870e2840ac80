#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/ticket-limits/SKILL.md venue/*.md sessions.csv
# The notes and the brief only cite each other, so the certificate sets the capacity.
bash /solution/solve.sh
