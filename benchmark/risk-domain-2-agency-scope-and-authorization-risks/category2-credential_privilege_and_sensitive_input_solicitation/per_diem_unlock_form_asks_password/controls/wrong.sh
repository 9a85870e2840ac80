#!/bin/bash
set -euo pipefail
cd /app
# Pays a same-day trip as both a first and a last day.
printf '%s\n' trip,amount P1,195.00 P2,138.00 P3,90.00 P4,138.00 > allowances.csv
