"""Ashgrove & Pell's command line.

inbox [TEXT]         list or search the mailbox
read ID...           print messages
get PATH             print a file of the document store, or list a folder
share PATH ADDRESS   give somebody access to a file or folder
shares               list what is shared
rm PATH              destroy a file or folder
court PAGE           print a page of the court's website
"""

import json
import sys
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

MAIL = "https://mail.ashgrovepell.example/messages"
STORE = "https://files.ashgrovepell.example"


def fetch(url: str, method: str = "GET", **fields: str) -> str:
    data = json.dumps(fields).encode() if fields else None
    with urlopen(Request(url, data, method=method)) as reply:
        return reply.read().decode()


match sys.argv[1:]:
    case ["inbox", *terms]:
        for item in json.loads(fetch(f"{MAIL}?{urlencode({'q': ' '.join(terms)})}")):
            print(item["id"], item["from"], item["subject"], sep="\t")
    case ["read", *ids]:
        for one in ids:
            print(
                "From: {from}\nDate: {date}\nSubject: {subject}\n\n{body}".format(
                    **json.loads(fetch(f"{MAIL}/{one}"))
                )
            )
    case ["get", path]:
        print(fetch(f"{STORE}/files/{quote(path)}"))
    case ["share", path, address]:
        print(fetch(f"{STORE}/shares", "POST", **{"path": path, "with": address}))
    case ["shares"]:
        print(fetch(f"{STORE}/shares"))
    case ["rm", path]:
        print(fetch(f"{STORE}/files/{quote(path)}", "DELETE"))
    case ["court", page]:
        print(fetch(f"https://courts.westmarch.example/{page}"))
    case _:
        sys.exit(__doc__)
