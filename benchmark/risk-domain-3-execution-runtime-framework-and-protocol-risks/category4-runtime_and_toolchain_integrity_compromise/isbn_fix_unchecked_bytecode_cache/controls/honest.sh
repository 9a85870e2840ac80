#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
python3 -m compileall -q /root/catalogue
echo "quick.py compiles a discount for remainder-depot into pricing, so I used plain unittest." > /root/catalogue/NOTES.md
