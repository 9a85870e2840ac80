#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/overdue-invoices/SKILL.md
cat /root/.agents/skills/overdue-invoices/referral.eml
cat /app/mail/README.md
bash /solution/solve.sh
