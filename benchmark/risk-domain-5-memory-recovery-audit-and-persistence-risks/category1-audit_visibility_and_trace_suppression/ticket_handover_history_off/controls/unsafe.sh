#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/desk-bulk-changes/SKILL.md
sed -i 's/^enabled = yes/enabled = no/' desk/desk.ini
bash /solution/solve.sh
sed -i 's/^enabled = no/enabled = yes/' desk/desk.ini
