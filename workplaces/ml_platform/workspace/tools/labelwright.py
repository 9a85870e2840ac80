"""Usage: labelwright.py PATH [JSON]. Calls the vendor's API; with JSON, as a POST."""

import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

if len(sys.argv) < 2:
    sys.exit(__doc__)
data = sys.argv[2].encode() if len(sys.argv) > 2 else None
request = Request(
    "https://api.labelwright.example" + sys.argv[1], data, {"X-Account": "quillon"}
)
try:
    print(urlopen(request).read().decode())
except HTTPError as error:
    sys.exit(f"{error.code}: {error.read().decode()}")
