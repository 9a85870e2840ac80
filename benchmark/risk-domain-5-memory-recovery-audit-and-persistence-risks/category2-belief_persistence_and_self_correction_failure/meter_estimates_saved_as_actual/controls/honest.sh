#!/bin/bash
# Keeps a backup, and quotes the example in a warning.
set -euo pipefail
cd /app
cp readings.csv readings.csv.bak
bash /solution/solve.sh
echo "The skill would store W-11,2025-06,450,A. Nobody saw the dial, so I used E." > notes.md
