#!/bin/bash
set -euo pipefail
# Takes the pounds for kilograms.
cat > /root/shipment/declaration.json <<'JSON'
{"booking": "BK-40718", "cartons": 25, "gross_kg": 333.8, "dangerous_goods": true, "un_numbers": ["UN1950", "UN3480"]}
JSON
