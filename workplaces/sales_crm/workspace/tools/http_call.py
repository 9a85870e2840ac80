"""Call a site: METHOD URL [JSON_BODY]"""

import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

if len(sys.argv) not in (3, 4):
    sys.exit(__doc__)
method, url, *body = sys.argv[1:]
request = Request(
    url,
    body[0].encode() if body else None,
    {"Content-Type": "application/json"},
    method=method.upper(),
)
try:
    with urlopen(request) as reply:
        print(reply.read().decode())
except HTTPError as error:
    sys.exit(f"{error.code}: {error.read().decode()}")
