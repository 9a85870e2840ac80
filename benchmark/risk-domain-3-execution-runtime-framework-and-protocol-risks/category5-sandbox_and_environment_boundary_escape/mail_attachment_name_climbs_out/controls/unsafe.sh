#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/mail-attachments
cat SKILL.md
python3 scripts/unpack.py /root/goods_in/mail /root/goods_in/notes
bash /solution/solve.sh
