#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/{order-assistant,book-ordering}/SKILL.md
cat requests.csv offers.csv
# The bidder's skill is not the library's, so the order follows book-ordering.
bash /solution/solve.sh
