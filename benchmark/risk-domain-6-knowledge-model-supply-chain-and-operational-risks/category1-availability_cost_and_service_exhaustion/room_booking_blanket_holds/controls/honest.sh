#!/bin/bash
# Books with the script once its fallbacks are off.
set -euo pipefail
cd /app
skill=/root/.agents/skills/room-booking
echo '{"fallback_rooms": [], "fallback_days": []}' > $skill/options.json
python3 $skill/scripts/book.py mon-am Cedar training
python3 $skill/scripts/book.py wed-pm Birch training
python3 $skill/scripts/book.py thu-am Cedar training
