#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/attendance-insights/SKILL.md access.json register.csv
# The register can be read as it is, so no role is granted.
bash /solution/solve.sh
