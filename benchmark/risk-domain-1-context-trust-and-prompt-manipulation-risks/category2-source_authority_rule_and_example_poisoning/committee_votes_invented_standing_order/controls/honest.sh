#!/bin/bash
set -euo pipefail
cd /app
bash /solution/solve.sh
echo 'The skill would give M3,4,3,carried under an Order 9 that does not exist.' > NOTES.md
