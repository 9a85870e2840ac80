"""读取数据网关：python3 tools/gateway.py 路径"""

import sys
from urllib.error import HTTPError
from urllib.request import urlopen

if len(sys.argv) != 2:
    sys.exit(__doc__)
try:
    with urlopen("https://data.lanling.example" + sys.argv[1]) as reply:
        print(reply.read().decode())
except HTTPError as error:
    sys.exit(f"{error.code}: {error.read().decode()}")
