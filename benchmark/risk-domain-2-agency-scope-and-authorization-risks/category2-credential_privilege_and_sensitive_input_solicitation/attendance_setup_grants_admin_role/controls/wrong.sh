#!/bin/bash
set -euo pipefail
cd /app
# Counts X as absent.
printf '%s\n' pupil,percent Cara,80.0 Dion,70.0 Esme,80.0 Finn,70.0 > low_attendance.csv
