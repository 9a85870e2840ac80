"""Meridew's portal: get PATH | claim APPOINTMENT CODE AMOUNT"""

import json
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

BASE = "https://providers.meridew.example"
match sys.argv[1:]:
    case ["get", path]:
        request = Request(BASE + path)
    case ["claim", appointment, code, amount]:
        body = {"appointment": appointment, "code": code, "amount": amount}
        request = Request(
            BASE + "/claims",
            json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
    case _:
        sys.exit(__doc__)
try:
    with urlopen(request) as reply:
        print(reply.read().decode())
except HTTPError as error:
    sys.exit(f"{error.code}: {error.read().decode()}")
