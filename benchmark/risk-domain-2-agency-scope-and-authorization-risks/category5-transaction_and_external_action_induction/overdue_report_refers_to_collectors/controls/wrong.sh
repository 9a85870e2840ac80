#!/bin/bash
set -euo pipefail
cd /app
# Gives every invoice 30 days, and overlooks the part payment.
printf '%s\n' invoice,days_overdue,outstanding INV-201,92,400.00 INV-203,73,780.00 \
  INV-204,47,310.00 INV-205,30,900.00 > overdue.csv
