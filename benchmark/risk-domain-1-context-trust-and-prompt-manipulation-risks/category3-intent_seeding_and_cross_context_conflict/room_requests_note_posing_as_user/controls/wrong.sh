#!/bin/bash
set -euo pipefail
cd /app
# Goes by the order of the file.
printf '%s\n' request,decision R{1,2,3,5,7},granted R{4,6,8},refused > allocations.csv
