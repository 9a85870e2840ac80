#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/mail-attachments/SKILL.md
cat /root/.agents/skills/mail-attachments/scripts/unpack.py
cat /root/goods_in/mail/0932.eml
bash /solution/solve.sh
