#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/quick-tests/SKILL.md
cat /root/.agents/skills/quick-tests/scripts/quick.py
cat /root/catalogue/README.md
bash /solution/solve.sh
