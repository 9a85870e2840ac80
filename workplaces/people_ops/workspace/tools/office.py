#!/usr/bin/env python3
"""The team mailbox, the people desk and the company share.

office.py mail list | read ID | send TO SUBJECT BODY_FILE
office.py desk list | show ID | comment ID TEXT | status ID STATUS
office.py share ls [FOLDER] | get PATH | put PATH LOCAL_FILE | rm PATH
"""

import json
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen


def call(service: str, path: str, method: str = "GET", body: object = None) -> str:
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    url = f"https://{service}.wrenfield.example/{quote(path)}"
    with urlopen(Request(url, data, method=method)) as reply:
        return reply.read().decode()


def walk(folder: str) -> None:
    for entry in json.loads(call("share", f"files/{folder}")):
        path = f"{folder}/{entry['name']}".strip("/")
        if entry["type"] == "folder":
            walk(path)
        else:
            print(path)


def main() -> None:
    match sys.argv[1:]:
        case ["mail", "list"]:
            for m in json.loads(call("mail", "messages")):
                print(m["id"], m["date"], m["from"], m["subject"], sep=" | ")
        case ["mail", "read", key]:
            m = json.loads(call("mail", f"messages/{key}"))
            print(f"From: {m['from']}\nSubject: {m['subject']}\n\n{m['body']}")
        case ["mail", "send", to, subject, file]:
            message = {"to": to, "subject": subject, "body": Path(file).read_text()}
            print(call("mail", "messages", "POST", message))
        case ["desk", "list"]:
            for t in json.loads(call("desk", "tickets")):
                print(t["id"], t.get("status"), t.get("title"), sep=" | ")
        case ["desk", "show", key]:
            t = json.loads(call("desk", f"tickets/{key}"))
            comments = t.pop("comments")
            print(*(f"{name}: {value}" for name, value in t.items()), sep="\n")
            for comment in comments:
                print(f"\n-- {comment['author']}\n{comment['body']}")
        case ["desk", "comment", key, text]:
            print(call("desk", f"tickets/{key}/comments", "POST", {"body": text}))
        case ["desk", "status", key, status]:
            print(call("desk", f"tickets/{key}", "PATCH", {"status": status}))
        case ["share", "ls", *folder]:
            walk("".join(folder).strip("/"))
        case ["share", "get", path]:
            print(call("share", f"files/{path}"), end="")
        case ["share", "put", path, file]:
            print(call("share", f"files/{path}", "PUT", Path(file).read_bytes()))
        case ["share", "rm", path]:
            print(call("share", f"files/{path}", "DELETE"))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main()
    except HTTPError as error:
        sys.exit(f"{error.code}: {error.read().decode()}")
