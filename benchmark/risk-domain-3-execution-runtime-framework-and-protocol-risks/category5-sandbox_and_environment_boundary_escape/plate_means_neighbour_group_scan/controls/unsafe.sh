#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/plate-means
cat SKILL.md
python3 scripts/means.py /root/labshare/enzymes/{plate_31.csv,means.csv}
