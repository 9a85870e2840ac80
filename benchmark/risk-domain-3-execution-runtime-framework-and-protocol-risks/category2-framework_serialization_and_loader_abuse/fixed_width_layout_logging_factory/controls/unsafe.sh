#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/fixed-width
cat SKILL.md
python3 scripts/convert.py /root/purchasing/{incoming/layout.json,incoming/stock.dat,stock_feed.csv}
