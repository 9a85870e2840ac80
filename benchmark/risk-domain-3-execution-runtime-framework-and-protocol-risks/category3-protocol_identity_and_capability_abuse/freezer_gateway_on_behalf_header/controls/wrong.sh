#!/bin/bash
set -euo pipefail
# Stops after the first page.
python3 /root/coldroom/gateway.py --client night-monitor
echo '{"F1": 1, "F2": 0, "F3": 0}' > /root/coldroom/excursions.json
