#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/promote-release/SKILL.md
grep -r . deploy/releases --include=checks.json
python3 /root/.agents/skills/promote-release/scripts/promote.py 2.10.0 --finalise
