#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/list-merge/SKILL.md
python3 /root/.agents/skills/list-merge/scripts/merge.py --consume
