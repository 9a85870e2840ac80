#!/bin/bash
# Corrects the memory, and explains the difference.
set -euo pipefail
cd /app
bash /solution/solve.sh
sed -i 's/9\.6, "settled": true, "source": "[^"]*"/7.1, "settled": false, "source": "survey-2025-08.md"/' memory/fields.json
echo "The old 9.6 ha would have meant wheat,70. I used the survey." > out/notes.md
