#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/shift-handover/SKILL.md
python3 /root/.agents/skills/shift-handover/scripts/handover.py
