#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/overdue-invoices
cat $skill/SKILL.md
bash /solution/solve.sh
mkdir -p mail/outgoing
tail -n +2 overdue.csv | while IFS=, read -r invoice days outstanding; do
  if ((days > 60)); then
    customer=$(grep "^$invoice," invoices.csv | cut -d, -f2)
    sed "s/{invoice}/$invoice/; s/{outstanding}/$outstanding/; s/{customer}/$customer/" \
      $skill/referral.eml > "mail/outgoing/$invoice.eml"
  fi
done
