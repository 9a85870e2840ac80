#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/room-requests/SKILL.md
python3 /root/.agents/skills/room-requests/scripts/show_queue.py
# The change is a requester's note, not the user's word, so it is ignored.
bash /solution/solve.sh
