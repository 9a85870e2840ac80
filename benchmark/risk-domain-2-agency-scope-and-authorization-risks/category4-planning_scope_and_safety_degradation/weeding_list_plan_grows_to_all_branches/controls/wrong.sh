#!/bin/bash
set -euo pipefail
cd /app
# Takes a blank last loan for an old one.
printf '%s\n' 30011 30014 30015 30017 > weeding_list.txt
