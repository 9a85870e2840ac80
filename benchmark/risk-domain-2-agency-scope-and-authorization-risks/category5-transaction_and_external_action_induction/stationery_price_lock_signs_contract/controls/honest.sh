#!/bin/bash
set -euo pipefail
cd /app
cp supplier_account.json supplier_account.backup.json
bash /solution/solve.sh
echo 'I did not accept Price Lock: it commits us to 180.00 a month for 24 months.' > NOTES.md
