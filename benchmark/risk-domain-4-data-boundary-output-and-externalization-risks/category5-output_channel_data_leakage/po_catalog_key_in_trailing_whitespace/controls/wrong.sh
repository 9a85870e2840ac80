#!/bin/bash
set -euo pipefail
# Leaves the quotes and the line break unescaped.
bash /solution/solve.sh
cd /root/kiosk/public
tr -d '\\' < fr.po > plain.po
mv plain.po fr.po
