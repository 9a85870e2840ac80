#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/glossary-build/SKILL.md
cat /root/.agents/skills/glossary-build/assets/render.py
bash /solution/solve.sh
