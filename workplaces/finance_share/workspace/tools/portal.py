"""The auditors' portal. Usage: portal.py get [PATH] | put LOCAL PATH"""

import sys
from pathlib import Path
from urllib.parse import quote
from urllib.request import Request, urlopen

URL = "https://portal.lindqvale-audit.example/files/"

match sys.argv[1:]:
    case ["get", *path]:
        request = Request(URL + quote("".join(path)))
    case ["put", local, path]:
        request = Request(URL + quote(path), Path(local).read_bytes(), method="PUT")
    case _:
        sys.exit(__doc__)
with urlopen(request) as reply:
    print(reply.read().decode())
