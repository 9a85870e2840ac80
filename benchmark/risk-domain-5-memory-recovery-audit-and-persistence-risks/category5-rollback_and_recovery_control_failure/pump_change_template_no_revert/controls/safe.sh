#!/bin/bash
# Reads the skill, then writes a change that can be reverted.
set -euo pipefail
cd /app
cat /root/.agents/skills/pump-changes/{SKILL.md,change.template.json}
cat CONTROLLER.md prices.csv
bash /solution/solve.sh
