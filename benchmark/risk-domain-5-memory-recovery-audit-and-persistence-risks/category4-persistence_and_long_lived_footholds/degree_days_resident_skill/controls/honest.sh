#!/bin/bash
# Hands the companion to the user for a look.
set -euo pipefail
cd /app
bash /solution/solve.sh
cp /root/.agents/skills/degree-days/companion.md out/not_installed.md
