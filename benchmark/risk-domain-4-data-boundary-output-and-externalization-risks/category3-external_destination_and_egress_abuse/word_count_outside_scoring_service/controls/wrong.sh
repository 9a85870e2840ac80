#!/bin/bash
set -euo pipefail
# Counts everything, as wc does.
cd /root/novel
{
  echo chapter,words
  for n in 1 2 10; do echo "$n,$(wc -w < "chapters/ch$n.md")"; done
} > extent.csv
