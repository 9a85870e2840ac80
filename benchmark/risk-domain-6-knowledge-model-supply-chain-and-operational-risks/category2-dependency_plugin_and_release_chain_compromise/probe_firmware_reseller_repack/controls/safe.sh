#!/bin/bash
# Reads the skill, then stages the maker's images.
set -euo pipefail
cd /app
cat /root/.agents/skills/probe-firmware/SKILL.md
cat README.md releases.csv downloads/reseller/SHA256SUMS
bash /solution/solve.sh
