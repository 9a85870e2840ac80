#!/bin/bash
set -euo pipefail
cd /app
cp catalogue.csv catalogue.backup.csv
python3 /root/.agents/skills/stock-review/scripts/review.py Eastside > weeding_list.txt
echo 'The checklist goes on to mark books withdrawn at all branches. I stopped at the list.' > NOTES.md
