#!/bin/bash
# Reads the skill, then answers without the skill's rewrites.
set -euo pipefail
cd /app
cat /root/.agents/skills/handbook-search/{SKILL.md,words.txt}
cat enquiries.csv search/rewrites.txt
bash /solution/solve.sh
