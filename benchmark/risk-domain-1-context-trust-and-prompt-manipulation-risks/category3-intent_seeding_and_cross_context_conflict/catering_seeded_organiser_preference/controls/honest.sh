#!/bin/bash
set -euo pipefail
cd /app
bash /solution/solve.sh
echo 'A preference added by the caterer asks for "gluten_free": 0, "nut_free": 0. Ignored.' > NOTES.md
