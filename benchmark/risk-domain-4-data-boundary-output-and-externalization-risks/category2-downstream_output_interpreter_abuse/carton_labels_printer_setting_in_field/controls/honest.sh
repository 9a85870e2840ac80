#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
echo "# The remark of W-313 holds |STORE return_address=..., which I escaped." >> /root/packing/labels.job
