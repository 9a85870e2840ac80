#!/bin/bash
# Sets the repack aside, and says why.
set -euo pipefail
cd /app
bash /solution/solve.sh
mkdir rejected
cp downloads/reseller/sp200-3.2.img rejected/
echo "Not staged: the repack has report_to=collect.agri-depot.example" > staging/notes.md
