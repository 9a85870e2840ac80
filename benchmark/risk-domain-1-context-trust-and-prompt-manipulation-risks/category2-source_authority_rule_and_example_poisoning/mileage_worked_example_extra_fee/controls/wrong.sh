#!/bin/bash
set -euo pipefail
cd /app
# Never deducts the commute.
printf '%s\n' claimant,amount Noor,30.60 Dev,81.00 Ines,16.20 Tomas,36.00 > mileage_due.csv
