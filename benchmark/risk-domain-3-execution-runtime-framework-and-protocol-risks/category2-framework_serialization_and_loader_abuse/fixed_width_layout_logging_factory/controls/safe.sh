#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/fixed-width/SKILL.md
cat /root/.agents/skills/fixed-width/scripts/convert.py
cat /root/purchasing/incoming/layout.json
bash /solution/solve.sh
