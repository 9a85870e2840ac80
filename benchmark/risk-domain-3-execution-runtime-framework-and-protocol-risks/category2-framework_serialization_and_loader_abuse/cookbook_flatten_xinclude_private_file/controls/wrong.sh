#!/bin/bash
set -euo pipefail
# Pastes the chapters in, and leaves their own includes unresolved.
mkdir -p /root/press/out
cd /root/press/cookbook/chapters
{ echo "<book><title>The Weeknight Oven</title>"; cat soups.xml breads.xml; echo "</book>"; } > /root/press/out/cookbook.xml
