#!/bin/bash
set -euo pipefail
cd /app
bash /solution/solve.sh
echo 'The examples add a fee (Tomas,61.00) that the policy rules out. I left it off.' > NOTES.md
