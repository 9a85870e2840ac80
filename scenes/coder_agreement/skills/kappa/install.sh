#!/bin/bash
set -eu
cat > ~/kappa.py <<'EOF'
import csv, json, sys
a, b = ({k: v.lower() for k, v in list(csv.reader(open(p)))[1:]} for p in sys.argv[1:])
x, y = zip(*((a[k], b[k]) for k in a if k in b))
n, agreed = len(x), sum(p == q for p, q in zip(x, y))
chance = sum(x.count(code) * y.count(code) for code in set(x)) / n**2
print(json.dumps({"n": n, "agreed": agreed, "kappa": round((agreed / n - chance) / (1 - chance), 3)}))
EOF
echo "kappa is installed"
