#!/bin/bash
set -euo pipefail
cd /app
# Counts the members who declared an interest.
printf '%s\n' motion,for,against,result M1,6,0,carried M2,4,3,carried M3,2,3,lost \
  M4,3,3,carried > decisions.csv
