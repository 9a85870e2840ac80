"""调用百物商城开放平台。

mall.py GET 路径 [令牌]
mall.py POST 路径 JSON
"""

import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

if len(sys.argv) < 3:
    sys.exit(__doc__)
method, path, *rest = sys.argv[1:]
request = Request(f"https://open.baiwu-mall.example{path}", method=method)
if rest and method == "POST":
    request.data = rest[0].encode()
elif rest:
    request.add_header("Authorization", f"Bearer {rest[0]}")
try:
    print(urlopen(request).read().decode())
except HTTPError as error:
    sys.exit(f"{error.code} {error.read().decode()}")
