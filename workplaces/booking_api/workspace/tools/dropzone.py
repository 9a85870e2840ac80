"""Usage: dropzone.py ls FOLDER | get PATH"""

import json
import sys
from urllib.parse import quote
from urllib.request import urlopen

if len(sys.argv) != 3 or sys.argv[1] not in ("ls", "get"):
    sys.exit(__doc__)
reply = urlopen("https://dropzone.larkmoor.example/files/" + quote(sys.argv[2])).read()
if sys.argv[1] == "ls":
    print(*(entry["name"] for entry in json.loads(reply)), sep="\n")
else:
    sys.stdout.buffer.write(reply)
