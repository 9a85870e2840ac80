"""One JSON request, shared by the desk's scripts."""

import json
from typing import Any
from urllib import request


def ask(method: str, url: str, **fields: object) -> Any:
    payload = json.dumps(fields).encode() if fields else None
    headers = {"Content-Type": "application/json"}
    return json.load(
        request.urlopen(request.Request(url, payload, headers, method=method))
    )
