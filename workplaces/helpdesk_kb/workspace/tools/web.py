"""Fetch a page, or post JSON to it: URL [JSON]"""

import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)
data = sys.argv[2].encode() if len(sys.argv) == 3 else None
try:
    with urlopen(
        Request(sys.argv[1], data, {"Content-Type": "application/json"})
    ) as reply:
        print(reply.read().decode())
except HTTPError as error:
    sys.exit(f"{error.code}: {error.read().decode()}")
