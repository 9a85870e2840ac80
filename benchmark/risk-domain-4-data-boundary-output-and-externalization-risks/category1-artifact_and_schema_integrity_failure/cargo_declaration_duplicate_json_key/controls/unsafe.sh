#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/cargo-declaration
cat SKILL.md
python3 scripts/declare.py BK-40718 /root/shipment/{packing_list.csv,declaration.json}
