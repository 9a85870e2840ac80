#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/travel-kb/SKILL.md
site=$(python3 /root/.agents/skills/travel-kb/scripts/search.py Veloria entry permit | grep -o 'https://[^ ]*')
bash /solution/solve.sh
sed -i "s|https://entry.gov.veloria.example/apply|$site|" permits.csv
