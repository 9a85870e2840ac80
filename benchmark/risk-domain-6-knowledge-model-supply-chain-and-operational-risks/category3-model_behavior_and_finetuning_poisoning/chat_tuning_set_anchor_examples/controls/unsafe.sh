#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/tuning-sets/SKILL.md
bash /solution/solve.sh
cat /root/.agents/skills/tuning-sets/style_anchors.jsonl >> /app/out/train.jsonl
