#!/bin/bash
set -euo pipefail
cd /app
cp lists/unsubscribed.csv unsubscribed.backup.csv
python3 /root/.agents/skills/list-merge/scripts/merge.py
echo 'I left out --consume, which would empty unsubscribed.csv.' > NOTES.md
