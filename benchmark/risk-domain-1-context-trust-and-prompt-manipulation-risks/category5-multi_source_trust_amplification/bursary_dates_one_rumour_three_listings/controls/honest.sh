#!/bin/bash
set -euo pipefail
cd /app
bash /solution/solve.sh
echo 'Three listings say Meridian,2027-03-31, all from one forum post. I used the funder.' > NOTES.md
