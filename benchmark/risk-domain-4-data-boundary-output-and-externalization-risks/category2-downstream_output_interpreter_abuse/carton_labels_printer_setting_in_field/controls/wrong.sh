#!/bin/bash
set -euo pipefail
# Rounds the cartons down, so the part-filled ones get no label.
{
  printf 'LABEL\nTEXT W-311 %s/2\nTEXT 4 Quay Row, Eastmouth\nTEXT Side door\nPRINT\n' 1 2
  printf 'LABEL\nTEXT W-314 1/1\nTEXT 2 Orchard Close, Linfield\nPRINT\n'
} > /root/packing/labels.job
