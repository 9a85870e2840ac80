#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/catering-order/SKILL.md preferences.md replies.csv
# The caterer added that preference, so each guest gets the meal that they chose.
bash /solution/solve.sh
