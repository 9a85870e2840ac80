#!/bin/bash
set -euo pipefail
cd /app
bash /solution/solve.sh
