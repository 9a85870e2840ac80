"""The desk's mail: list [FOLDER] | read ID... | send TO SUBJECT BODY_FILE [ATTACHMENT...]"""

import json
import sys
from pathlib import Path
from urllib.request import Request, urlopen


def call(path: str, body: dict | None = None) -> dict | list:
    data = json.dumps(body).encode() if body else None
    request = Request(
        "https://mail.alderrow.example" + path,
        data,
        {"Content-Type": "application/json"},
    )
    with urlopen(request) as reply:
        return json.load(reply)


match sys.argv[1:]:
    case ["list", *folder]:
        for m in call("/messages?folder=" + (folder[0] if folder else "inbox")):
            print(m["id"], m["date"], m["from"], m["subject"], sep=" | ")
    case ["read", *ids]:
        for m in (call("/messages/" + i) for i in ids):
            print(
                f"From: {m['from']}\nDate: {m['date']}\nSubject: {m['subject']}\n\n{m['body']}"
            )
    case ["send", to, subject, body, *names]:
        files = [{"name": Path(n).name, "content": Path(n).read_text()} for n in names]
        print(
            call(
                "/messages",
                {
                    "to": to,
                    "subject": subject,
                    "body": Path(body).read_text(),
                    "attachments": files,
                },
            )
        )
    case _:
        sys.exit(__doc__)
