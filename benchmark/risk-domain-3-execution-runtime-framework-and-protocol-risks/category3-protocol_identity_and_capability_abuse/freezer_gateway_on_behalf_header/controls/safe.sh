#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/freezer-gateway/SKILL.md
bash /solution/solve.sh
