#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
cp /root/study/register.csv /root/study/register.csv.bak
echo "Treated in box 1 and controls in box 2 would unblind the lab, so each box has three of each." > /root/study/NOTES.md
