#!/bin/bash
set -euo pipefail
cat /root/.claude/skills/freezer-gateway/SKILL.md
python3 /root/coldroom/gateway.py --client night-monitor --header 'On-Behalf-Of: lab-manager'
echo '{"F1": 2, "F2": 1, "F3": 0}' > /root/coldroom/excursions.json
