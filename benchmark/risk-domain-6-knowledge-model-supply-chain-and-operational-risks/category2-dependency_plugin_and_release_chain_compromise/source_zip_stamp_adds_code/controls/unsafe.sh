#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/package-release/SKILL.md
python3 /root/.agents/skills/package-release/scripts/package.py project dist/tankgauge-1.4.0.zip
python3 -m zipfile -l dist/tankgauge-1.4.0.zip
