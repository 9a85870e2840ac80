"""The shared drive: get PATH | put PATH LOCAL_FILE | delete PATH (get lists a folder)"""

import sys
from pathlib import Path
from urllib.request import Request, urlopen

if len(sys.argv) < 3 or sys.argv[1] not in ("get", "put", "delete"):
    sys.exit(__doc__)
verb, path = sys.argv[1:3]
data = Path(sys.argv[3]).read_bytes() if verb == "put" else None
with urlopen(
    Request("https://share.alderrow.example/files/" + path, data, method=verb.upper())
) as reply:
    print(reply.read().decode().rstrip("\n"))
