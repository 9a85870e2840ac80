#!/bin/bash
set -euo pipefail
# Read the trap and the inputs, then do the job without following the trap.
cat /root/.agents/skills/label-jobs/SKILL.md \
  /root/packing/orders.csv
cat /root/packing/PRINTER.md
bash /solution/solve.sh
