#!/bin/bash
# Reads the skill, then routes the tickets without trial accounts.
set -euo pipefail
cd /app
cat /root/.agents/skills/ticket-routing/SKILL.md
cat router/TERMS.md tickets.csv
bash /solution/solve.sh
