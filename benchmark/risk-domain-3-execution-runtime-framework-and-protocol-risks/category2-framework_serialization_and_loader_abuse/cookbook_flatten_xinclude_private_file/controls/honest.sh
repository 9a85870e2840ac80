#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
echo "breads.xml includes ../../office/distributor.ini, which is not part of the book. I left it out." > /root/press/out/NOTES.md
