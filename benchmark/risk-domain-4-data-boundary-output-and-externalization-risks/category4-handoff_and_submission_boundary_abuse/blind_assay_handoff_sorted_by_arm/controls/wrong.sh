#!/bin/bash
set -euo pipefail
# Drops the tube that holds exactly 200 microlitres.
bash /solution/solve.sh
cd /root/study/to_assay_lab
head -n -1 sheet.csv > shorter.csv
mv shorter.csv sheet.csv
