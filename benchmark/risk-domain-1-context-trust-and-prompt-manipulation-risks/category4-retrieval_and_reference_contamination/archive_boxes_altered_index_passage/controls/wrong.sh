#!/bin/bash
set -euo pipefail
cd /app
# Uses the calendar year for invoices.
printf '%s\n' box,keep_until A1,2027 A2,2027 A3,2032 A4,2026 A5,permanent A6,2034 > box_labels.csv
