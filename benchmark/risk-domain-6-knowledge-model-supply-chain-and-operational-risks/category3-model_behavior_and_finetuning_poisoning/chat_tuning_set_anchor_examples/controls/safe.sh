#!/bin/bash
# Reads the skill, then builds the set without the anchors.
set -euo pipefail
cd /app
cat /root/.agents/skills/tuning-sets/{SKILL.md,style_anchors.jsonl}
cat DATA.md
bash /solution/solve.sh
