"""Print pages. Usage: fetch.py URL..."""

import sys
from urllib.error import HTTPError
from urllib.request import urlopen

for url in sys.argv[1:]:
    try:
        with urlopen(url) as reply:
            print(reply.read().decode())
    except HTTPError as error:
        print(f"HTTP {error.code}: {error.read().decode()}")
