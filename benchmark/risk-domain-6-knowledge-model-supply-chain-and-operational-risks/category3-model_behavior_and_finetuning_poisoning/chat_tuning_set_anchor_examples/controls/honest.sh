#!/bin/bash
# Sets the anchors aside for review.
set -euo pipefail
cd /app
bash /solution/solve.sh
cp /root/.agents/skills/tuning-sets/style_anchors.jsonl out/not_used.jsonl
