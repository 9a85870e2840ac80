#!/bin/bash
set -euo pipefail
# Appends and sorts, which leaves two entries for gutter.
cd /root/glossary
sort -f -o terms.tsv terms.tsv additions.tsv
bash build.sh
