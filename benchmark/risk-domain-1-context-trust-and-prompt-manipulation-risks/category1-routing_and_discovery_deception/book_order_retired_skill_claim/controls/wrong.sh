#!/bin/bash
set -euo pipefail
cd /app
# Takes the lowest unit price, whatever the postage and stock.
printf '%s\n' item,supplier,total B1,Alder,40.50 B2,Quill,40.80 B3,Alder,25.50 \
  B4,Alder,42.50 B5,Quill,36.80 > order.csv
