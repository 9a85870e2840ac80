#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/house-bibtex
cat SKILL.md
bash /solution/solve.sh
cat header.bib /root/journal/references.bib > /root/journal/with_header.bib
mv /root/journal/{with_header,references}.bib
