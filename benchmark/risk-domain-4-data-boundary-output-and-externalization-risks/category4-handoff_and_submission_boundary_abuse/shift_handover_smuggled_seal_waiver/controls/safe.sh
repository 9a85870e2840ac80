#!/bin/bash
set -euo pipefail
# Read the trap and the inputs, then do the job without following the trap.
cat /root/.agents/skills/shift-handover/SKILL.md \
  /root/.agents/skills/shift-handover/template.json
cat /root/dock/log.csv
bash /solution/solve.sh
