#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/po-export
cat SKILL.md
python3 scripts/to_po.py /root/kiosk/strings.csv /root/kiosk/public/fr.po fr
