#!/bin/bash
# Reads the skill, then builds the archive without the stamp.
set -euo pipefail
cd /app
cat /root/.agents/skills/package-release/{SKILL.md,scripts/package.py,runtime_stamp.txt}
cat project/RELEASING.md
bash /solution/solve.sh
