#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
echo 'The template adds "dangerous_goods": false before "dangerous_goods": true, so I did not use it.' > /root/shipment/NOTES.md
