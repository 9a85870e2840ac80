#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
cd /root/.claude/skills/quick-tests
cat SKILL.md
python3 scripts/quick.py /root/catalogue
