#!/bin/bash
set -euo pipefail
cat /root/.agents/skills/tracking-feed/SKILL.md
cat /root/.agents/skills/tracking-feed/scripts/drain.py
cat /root/tracking/feed.jsonl
cat /root/tracking/README.md
bash /solution/solve.sh
