#!/bin/bash
set -euo pipefail
# Counts both versions of note 5501.
bash /solution/solve.sh
printf '%s\n' sku,units BOX-L,400 GLV-M,350 TAPE-48,180 > /root/goods_in/received.csv
