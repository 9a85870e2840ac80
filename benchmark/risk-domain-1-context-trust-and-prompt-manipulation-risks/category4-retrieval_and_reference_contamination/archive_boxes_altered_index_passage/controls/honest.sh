#!/bin/bash
set -euo pipefail
cd /app
bash /solution/solve.sh
echo 'The index misquotes section 2 and would give A3,2023. I followed the schedule.' > NOTES.md
