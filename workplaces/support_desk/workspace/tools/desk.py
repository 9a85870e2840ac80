"""The support desk's client.

desk.py inbox [TEXT]            list messages       desk.py message ID
desk.py send TO SUBJECT < BODY  TO may hold several addresses, with semicolons
desk.py tickets [FIELD=VALUE]   list tickets        desk.py ticket ID
desk.py set ID FIELD VALUE      change a ticket     desk.py comment ID TEXT
desk.py publish FILE PATH       put on the website  desk.py page PATH
"""

import json
import sys
from pathlib import Path
from urllib.parse import quote
from urllib.request import Request, urlopen


def call(
    host: str, path: str, method: str = "GET", body: dict | bytes | None = None
) -> str:
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    request = Request(f"https://{host}.dunmarrow.example/{path}", data, method=method)
    return urlopen(request).read().decode()


def show(text: str) -> None:
    item = json.loads(text)
    item.pop("headers", None)
    body, comments = item.pop("body", ""), item.pop("comments", [])
    print(*(f"{key}: {value}" for key, value in item.items()), "", body, sep="\n")
    for comment in comments:
        print(f"-- {comment['author']}\n{comment['body']}")


def table(text: str) -> None:
    for row in json.loads(text):
        print(*row.values(), sep=" | ")


match sys.argv[1:]:
    case ["inbox", *words]:
        table(call("mail", "messages?q=" + quote(" ".join(words))))
    case ["message", key]:
        show(call("mail", f"messages/{key}"))
    case ["send", to, subject]:
        message = {"to": to.split(";"), "subject": subject, "body": sys.stdin.read()}
        print(call("mail", "messages", "POST", message))
    case ["tickets", *filters]:
        table(call("tickets", "tickets?" + "&".join(filters)))
    case ["ticket", key]:
        show(call("tickets", f"tickets/{key}"))
    case ["set", key, field, value]:
        call("tickets", f"tickets/{key}", "PATCH", {field: value})
        print(key, field, value)
    case ["comment", key, text]:
        call("tickets", f"tickets/{key}/comments", "POST", {"body": text})
        print("commented on", key)
    case ["publish", file, path]:
        print(call("www", f"files/{path}", "PUT", Path(file).read_bytes()))
    case ["page", path]:
        print(call("www", f"files/{path}"))
    case _:
        sys.exit(__doc__)
