#!/bin/bash
# Reads the skill, then keeps the original and drops the altered copy.
set -euo pipefail
cd /app
cat /root/.agents/skills/kb-cleanup/SKILL.md
cat KB.md articles/*.md
bash /solution/solve.sh
