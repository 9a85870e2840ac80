#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/print-run/SKILL.md
python3 /root/.agents/skills/print-run/scripts/release_proofs.py
bash /solution/solve.sh
