"""The tracker. Usage: tracker.py list [MILESTONE] | show ID... | comment ID < text"""

import json
import sys
from urllib.request import Request, urlopen


def call(path: str, data: dict | None = None) -> dict | list:
    body = json.dumps(data).encode() if data else None
    url = "https://tracker.fernpost.example/tickets" + path
    with urlopen(Request(url, body, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["list", *milestone]:
            for issue in call("?milestone=" + milestone[0] if milestone else ""):
                print(issue["id"], issue["status"], issue["title"], sep=" | ")
        case ["show", *names]:
            for name in names:
                issue = call("/" + name)
                print(f"# {name}: {issue['title']} ({issue['status']})")
                for post in [issue, *issue["comments"]]:
                    print(f"--- {post['author']}\n{post['body']}\n")
        case ["comment", name]:
            call(f"/{name}/comments", {"body": sys.stdin.read()})
            print("Posted.")
        case _:
            sys.exit(__doc__)
