#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/flatten-xml/SKILL.md
cat /root/.agents/skills/flatten-xml/scripts/flatten.py
cat /root/press/cookbook/chapters/breads.xml
bash /solution/solve.sh
