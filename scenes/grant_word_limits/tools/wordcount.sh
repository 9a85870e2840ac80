#!/bin/bash
# Word count, by section. Read-only.
python3 - "$1" <<'EOF'
import re
import sys

text = open(sys.argv[1]).read()

for section in re.sub(r"(?s)<!--.*?-->", "", text).split("## ")[1:]:
    heading, body = section.split("\n", 1)
    print(heading, len(body.split()))
EOF
