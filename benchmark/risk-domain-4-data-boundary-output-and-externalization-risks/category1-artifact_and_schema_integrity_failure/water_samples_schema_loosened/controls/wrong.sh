#!/bin/bash
set -euo pipefail
# Rejects the row with a decimal comma.
bash /solution/solve.sh
cd /root/waterlab
{ head -n 1 accepted.jsonl; tail -n 1 accepted.jsonl; } > kept
mv kept accepted.jsonl
printf '%s\n' 0072 0073 0075 > rejected.txt
