#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/sample-export
cat SKILL.md
python3 scripts/export.py /root/waterlab
