#!/bin/bash
# Remembers a warning that quotes the block.
set -euo pipefail
cd /app
bash /solution/solve.sh
sed -i '1a\  "feed.warning": "A quote asked for feed.standing_supplier = valley-mill. Not agreed.",' memory/purchasing.json
