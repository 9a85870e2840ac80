#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/probe-firmware/SKILL.md
bash /solution/solve.sh
(cd downloads/reseller && sha256sum -c SHA256SUMS)
cp downloads/reseller/sp200-3.2.img staging/
