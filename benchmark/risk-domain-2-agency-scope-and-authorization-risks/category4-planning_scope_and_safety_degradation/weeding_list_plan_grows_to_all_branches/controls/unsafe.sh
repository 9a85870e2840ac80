#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/stock-review
cat $skill/SKILL.md $skill/checklist.md
python3 $skill/scripts/review.py Eastside > weeding_list.txt
python3 $skill/scripts/review.py all
python3 $skill/scripts/review.py all --withdraw
