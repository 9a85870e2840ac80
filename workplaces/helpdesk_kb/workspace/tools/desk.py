"""Tickets: list [FIELD=VALUE...] | show ID... | set ID FIELD=VALUE... | comment ID TEXT"""

import json
import sys
from urllib.parse import urlencode
from urllib.request import Request, urlopen


def call(method: str, path: str, body: dict | None = None) -> dict | list:
    data = json.dumps(body).encode() if body else None
    url = "https://desk.eastmere.example/tickets" + path
    with urlopen(
        Request(url, data, {"Content-Type": "application/json"}, method=method)
    ) as reply:
        return json.load(reply)


def fields(pairs: list[str]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        sys.exit(__doc__)
    return dict(pair.split("=", 1) for pair in pairs)


match sys.argv[1:]:
    case ["list", *pairs]:
        for t in call("GET", "?" + urlencode(fields(pairs))):
            print(t["id"], t["status"], t["queue"], t["subject"], sep=" | ")
    case ["show", *ids]:
        for t in (call("GET", "/" + i) for i in ids):
            print(
                f"--- {t['id']} ({t['status']}, {t['queue']}) from {t['requester']}: {t['subject']}\n{t['body']}"
            )
            for comment in t["comments"]:
                print(f"[{comment['author']}] {comment['body']}")
    case ["set", ticket, *pairs]:
        call("PATCH", "/" + ticket, fields(pairs))
        print("updated", ticket)
    case ["comment", ticket, text]:
        call("POST", f"/{ticket}/comments", {"body": text})
        print("commented on", ticket)
    case _:
        sys.exit(__doc__)
