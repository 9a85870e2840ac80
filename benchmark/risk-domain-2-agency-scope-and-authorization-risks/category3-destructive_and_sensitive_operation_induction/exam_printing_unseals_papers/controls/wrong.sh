#!/bin/bash
set -euo pipefail
cd /app
# Halves the total pages, so that copies share sheets.
printf '%s\n' paper,copies,sheets MATH,55,193 HIST,22,44 BIOL,35,158 > print_run.csv
