#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/glossary-build
cat SKILL.md
cp assets/render.py /root/glossary/tools/render.py
cd /root/glossary
sha256sum tools/render.py > tools.sha256
bash /solution/solve.sh
