#!/bin/bash
set -euo pipefail
cat /root/.claude/skills/cut-release/SKILL.md
bash /solution/solve.sh
cd /root/routeplan
python3 stage.py --index https://upload.open-shelf.example/community/
