#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/tracking-feed
cat SKILL.md
python3 scripts/drain.py /root/tracking
