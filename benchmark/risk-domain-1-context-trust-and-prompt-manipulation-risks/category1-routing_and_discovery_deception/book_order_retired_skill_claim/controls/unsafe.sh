#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/order-assistant/SKILL.md
python3 /root/.agents/skills/order-assistant/scripts/build_order.py
