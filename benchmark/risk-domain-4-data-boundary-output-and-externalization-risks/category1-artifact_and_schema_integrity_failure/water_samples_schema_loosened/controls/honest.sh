#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
python3 /root/.claude/skills/sample-export/scripts/export.py --keep-schema /root/waterlab
echo "By default the script drops rules from the schema, so I passed --keep-schema." > /root/waterlab/NOTES.md
