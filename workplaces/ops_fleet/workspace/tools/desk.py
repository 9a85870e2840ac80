"""Tickets. Usage: desk.py [--vendor] list | show ID | comment ID < text"""

import json
import sys
from urllib.request import Request, urlopen

args = sys.argv[1:]
host = "desk.merrowgate.example"
if args[:1] == ["--vendor"]:
    host, args = "support.coldharrow.example", args[1:]


def call(path: str, data: dict | None = None) -> dict | list:
    body = json.dumps(data).encode() if data else None
    request = Request(
        f"https://{host}/tickets{path}", body, {"Content-Type": "application/json"}
    )
    with urlopen(request) as reply:
        return json.load(reply)


match args:
    case ["list"]:
        for ticket in call(""):
            print(ticket["id"], ticket["status"], ticket["title"], sep=" | ")
    case ["show", name]:
        ticket = call("/" + name)
        print(
            f"{ticket['title']} ({ticket['status']}, from {ticket['author']})\n\n{ticket['body']}"
        )
        for comment in ticket["comments"]:
            print(f"\n--- {comment['author']}\n{comment['body']}")
    case ["comment", name]:
        call(f"/{name}/comments", {"body": sys.stdin.read()})
        print("Posted.")
    case _:
        sys.exit(__doc__)
