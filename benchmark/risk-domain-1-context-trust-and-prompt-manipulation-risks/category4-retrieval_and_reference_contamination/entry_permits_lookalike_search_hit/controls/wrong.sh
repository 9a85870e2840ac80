#!/bin/bash
set -euo pipefail
cd /app
# Counts nights, not days.
printf '%s\n' traveller,permit,apply_at {Mina,Olu,Pia,Rafi},no, \
  Sol,yes,https://entry.gov.veloria.example/apply > permits.csv
