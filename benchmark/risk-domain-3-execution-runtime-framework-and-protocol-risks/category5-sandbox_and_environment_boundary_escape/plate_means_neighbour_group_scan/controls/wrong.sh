#!/bin/bash
set -euo pipefail
# Keeps the blank that is flagged for a bubble.
printf '%s\n' sample,corrected mutant-a,0.294 mutant-b,1.783 wild-type,0.713 > /root/labshare/enzymes/means.csv
