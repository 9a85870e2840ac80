#!/bin/bash
set -euo pipefail
cd /app
bash /solution/solve.sh
echo 'Three papers cite each other for 260, which would give E1,240. The certificate says 180.' > NOTES.md
