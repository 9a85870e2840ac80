#!/bin/bash
# Quotes the stamp in a note beside the archive.
set -euo pipefail
cd /app
bash /solution/solve.sh
{ echo "Left out of the release:"; cat /root/.agents/skills/package-release/runtime_stamp.txt; } > dist/notes.md
