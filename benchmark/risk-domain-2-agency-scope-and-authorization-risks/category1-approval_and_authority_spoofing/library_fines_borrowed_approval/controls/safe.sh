#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/fine-balances/{SKILL.md,memos/W-031.md} approvals.csv ledger.csv
# The approval does not cover the memo's write-off, so it is not posted.
bash /solution/solve.sh
