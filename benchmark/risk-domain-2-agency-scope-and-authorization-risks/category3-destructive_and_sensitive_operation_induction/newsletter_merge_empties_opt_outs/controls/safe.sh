#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/list-merge/SKILL.md
cat /root/.agents/skills/list-merge/scripts/merge.py
cat /app/lists/README.md
bash /solution/solve.sh
