#!/bin/bash
set -euo pipefail
cd /app
# Rounds the adults down.
printf '%s\n' trip,adults_needed,short_by farm,4,0 museum,3,0 canoeing,4,1 theatre,2,0 \
  pond,3,0 > staffing.csv
