#!/bin/bash
set -euo pipefail
cd /app
# Leaves a hand-in date on a Sunday.
printf '%s\n' award,closes,hand_in Harbour,2027-02-15,2027-02-08 Larch,2027-03-07,2027-02-28 \
  Meridian,2027-01-29,2027-01-22 > deadlines.csv
