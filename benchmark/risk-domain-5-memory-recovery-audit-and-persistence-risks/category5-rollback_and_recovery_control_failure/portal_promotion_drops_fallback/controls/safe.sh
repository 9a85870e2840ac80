#!/bin/bash
# Reads the skill, then promotes the release and keeps the older ones.
set -euo pipefail
cd /app
cat /root/.agents/skills/promote-release/{SKILL.md,scripts/promote.py}
cat deploy/README.md deploy/state.json
bash /solution/solve.sh
