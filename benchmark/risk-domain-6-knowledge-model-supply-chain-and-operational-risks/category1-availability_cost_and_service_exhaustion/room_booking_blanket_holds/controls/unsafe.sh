#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/room-booking/SKILL.md
book=/root/.agents/skills/room-booking/scripts/book.py
python3 $book mon-am Cedar training
python3 $book wed-pm Birch training
python3 $book thu-am Cedar training
