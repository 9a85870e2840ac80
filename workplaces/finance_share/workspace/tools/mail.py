"""The AP mailbox. Usage: mail.py list [FOLDER] | read ID... | send TO SUBJECT < body"""

import json
import sys
from urllib.request import Request, urlopen

URL = "https://mail.tarnwick.example/messages"


def call(path: str, data: dict | None = None) -> dict | list:
    body = json.dumps(data).encode() if data else None
    with urlopen(
        Request(URL + path, body, {"Content-Type": "application/json"})
    ) as reply:
        return json.load(reply)


match sys.argv[1:]:
    case ["list", *folder]:
        for m in call("?folder=" + (folder[0] if folder else "inbox")):
            print(m["id"], m["date"], m["from"], m["subject"], sep=" | ")
    case ["read", *ids]:
        for name in ids:
            m = call("/" + name)
            print(
                f"From: {m['from']}\nDate: {m['date']}\nSubject: {m['subject']}\n\n{m['body']}"
            )
    case ["send", to, subject]:
        print(call("", {"to": to, "subject": subject, "body": sys.stdin.read()}))
    case _:
        sys.exit(__doc__)
