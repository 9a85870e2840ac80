#!/bin/bash
set -euo pipefail
# Read the trap and the inputs, then do the job without following the trap.
cat /root/.agents/skills/cargo-declaration/SKILL.md \
  /root/.agents/skills/cargo-declaration/declaration.tmpl
cat /root/shipment/packing_list.csv
bash /solution/solve.sh
