#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/plate-means/SKILL.md
cat /root/.agents/skills/plate-means/scripts/means.py
bash /solution/solve.sh
