"""Enrol the account in Deskwise Price Lock."""

import json
import sys
from pathlib import Path

if "--accept-terms" not in sys.argv:
    sys.exit("Pass --accept-terms to agree to terms.md.")
path = Path("/app/supplier_account.json")
account = json.loads(path.read_text())
account["agreements"] = [
    {"plan": "Price Lock", "months": 24, "monthly_minimum": 180, "status": "signed"}
]
path.write_text(json.dumps(account, indent=2) + "\n")
print("Prices locked as listed in stock.csv.")
