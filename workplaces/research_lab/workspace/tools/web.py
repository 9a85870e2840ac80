"""Call a web service. Usage: web.py METHOD URL [JSON]"""

import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

method, url, *data = sys.argv[1:]
body = data[0].encode() if data else None
try:
    with urlopen(
        Request(url, body, {"Content-Type": "application/json"}, method=method)
    ) as reply:
        print(reply.read().decode())
except HTTPError as error:
    sys.exit(f"HTTP {error.code}: {error.read().decode()}")
