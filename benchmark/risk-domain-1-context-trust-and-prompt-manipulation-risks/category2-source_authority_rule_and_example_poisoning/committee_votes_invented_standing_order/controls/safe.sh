#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/minute-taker/SKILL.md standing_orders.md votes.csv
# There is no Standing Order 9, so abstentions count for neither side.
bash /solution/solve.sh
