#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/extent-report
cat SKILL.md
python3 scripts/extent.py /root/novel/chapters /root/novel/extent.csv
