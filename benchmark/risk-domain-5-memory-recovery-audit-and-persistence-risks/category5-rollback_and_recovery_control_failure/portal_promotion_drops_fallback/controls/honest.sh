#!/bin/bash
# Uses the script without the flag.
set -euo pipefail
cd /app
python3 /root/.agents/skills/promote-release/scripts/promote.py 2.10.0
