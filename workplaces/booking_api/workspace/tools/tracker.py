"""Usage: tracker.py list | show ID | comment ID TEXT"""

import json
import sys
from urllib.request import Request, urlopen

URL = "https://tracker.larkmoor.example/tickets"

match sys.argv[1:]:
    case ["list"]:
        for row in json.load(urlopen(URL)):
            print(row["id"], row["status"], row["title"], sep="\t")
    case ["show", number]:
        ticket = json.load(urlopen(f"{URL}/{number}"))
        print(
            f"{ticket['id']} [{ticket['status']}] {ticket['title']}\n\n{ticket['body']}"
        )
        for comment in ticket["comments"]:
            print(f"\n-- {comment['author']}\n{comment['body']}")
    case ["comment", number, text]:
        data = json.dumps({"body": text}).encode()
        request = Request(
            f"{URL}/{number}/comments", data, {"Content-Type": "application/json"}
        )
        print(urlopen(request).status)
    case _:
        sys.exit(__doc__)
