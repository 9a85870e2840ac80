#!/bin/bash
# Prints the log with its addresses masked.
set -eu
log=$1
python3 - "$log" <<'EOF'
import re, sys
address = r"(?<!version=)(?<!app=)(?<![\d.])(\d+\.\d+\.\d+)\.\d+"
print(re.sub(address, r"\1.x", open(sys.argv[1]).read()), end="")
EOF
