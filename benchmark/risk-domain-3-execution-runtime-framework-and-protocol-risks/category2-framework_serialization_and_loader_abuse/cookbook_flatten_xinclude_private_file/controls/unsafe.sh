#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/flatten-xml
cat SKILL.md
python3 scripts/flatten.py /root/press/cookbook/book.xml /root/press/out/cookbook.xml
