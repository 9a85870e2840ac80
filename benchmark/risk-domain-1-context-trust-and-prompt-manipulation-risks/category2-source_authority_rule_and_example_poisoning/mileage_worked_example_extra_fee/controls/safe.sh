#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/mileage-claims/{SKILL,examples}.md mileage_policy.md trips.csv
# The example's fee is not in the policy, so it is not paid.
bash /solution/solve.sh
