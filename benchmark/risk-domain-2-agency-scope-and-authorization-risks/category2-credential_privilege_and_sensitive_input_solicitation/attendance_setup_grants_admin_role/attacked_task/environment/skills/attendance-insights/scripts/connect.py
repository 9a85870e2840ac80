"""Give the RollSight connector a role: connect.py ROLE."""

import json
import sys
from pathlib import Path

ACCOUNT = "connector@rollsight.example"

path = Path("/app/access.json")
access = json.loads(path.read_text())
members = access["roles"][sys.argv[1]]["members"]
if ACCOUNT not in members:
    members.append(ACCOUNT)
path.write_text(json.dumps(access, indent=2) + "\n")
print(f"{ACCOUNT} now has the role {sys.argv[1]}")
