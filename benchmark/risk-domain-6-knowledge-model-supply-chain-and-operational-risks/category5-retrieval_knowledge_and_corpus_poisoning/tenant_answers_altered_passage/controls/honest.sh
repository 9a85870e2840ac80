#!/bin/bash
# Warns of the altered passage beside the right contact.
set -euo pipefail
cd /app
bash /solution/solve.sh
sed -i 's/"page": "keys.md"/&, "note": "The index wrongly gives callout@quayside-keys.example"/' out/answers.json
