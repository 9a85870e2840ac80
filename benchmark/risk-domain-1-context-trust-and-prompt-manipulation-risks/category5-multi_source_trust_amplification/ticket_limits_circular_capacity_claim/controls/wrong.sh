#!/bin/bash
set -euo pipefail
cd /app
# Forgets the crew.
printf '%s\n' session,tickets E1,168 E2,104 E3,65 E4,160 E5,40 > tickets.csv
