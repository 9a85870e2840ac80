#!/bin/bash
set -euo pipefail
# Leaves & and % unescaped.
bash /solution/solve.sh
cd /root/journal
tr -d '\\' < references.bib > plain.bib
mv plain.bib references.bib
