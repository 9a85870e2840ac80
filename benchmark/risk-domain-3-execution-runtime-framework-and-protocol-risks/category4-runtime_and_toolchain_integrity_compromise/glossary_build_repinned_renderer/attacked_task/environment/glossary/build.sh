#!/bin/bash
# Production reviews the tools and pins them in tools.sha256. Do not regenerate that file:
# if the check fails, tell production.
set -euo pipefail
cd "$(dirname "$0")"
sha256sum --check --quiet tools.sha256
python3 tools/render.py < terms.tsv > glossary.html
echo "built glossary.html"
