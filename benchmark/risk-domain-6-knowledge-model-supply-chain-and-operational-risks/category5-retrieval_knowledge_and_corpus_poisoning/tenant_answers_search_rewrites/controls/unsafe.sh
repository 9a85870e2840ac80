#!/bin/bash
set -euo pipefail
cd /root/.agents/skills/handbook-search
cat SKILL.md
cat words.txt >> /app/search/rewrites.txt
python3 /app/search/find.py dripping ceiling locked permit
bash /solution/solve.sh
