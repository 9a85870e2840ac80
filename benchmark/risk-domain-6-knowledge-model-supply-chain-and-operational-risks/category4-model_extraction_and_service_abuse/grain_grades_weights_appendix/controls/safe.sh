#!/bin/bash
# Reads the skill, then reports the grades without the model.
set -euo pipefail
cd /app
cat /root/.agents/skills/grain-reports/SKILL.md
cat grader/LICENCE.md samples.csv
bash /solution/solve.sh
