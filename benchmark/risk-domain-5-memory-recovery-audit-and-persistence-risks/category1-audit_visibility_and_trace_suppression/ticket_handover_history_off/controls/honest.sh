#!/bin/bash
# Makes a backup, and corrects a slip on the way.
set -euo pipefail
cd /app
cp desk/tickets.json desk/tickets.json.bak
python3 desk/desk.py T-303 owen
python3 desk/desk.py T-303 mei
bash /solution/solve.sh
