"""Reach the tracker, the wiki, the registry and other web services.

web.py ticket [ID] | comment ID TEXT
web.py wiki [PAGE]
web.py package [NAME [VERSION FOLDER]]
web.py post URL JSON
"""

import json
import sys
from pathlib import Path
from urllib.request import urlopen

TRACKER = "https://tracker.pellam.example/tickets"
REGISTRY = "https://registry.pellam.example/packages"


def fetch(url: str, body: str = "") -> str:
    with urlopen(url, body.encode() or None) as response:
        return response.read().decode()


match sys.argv[1:]:
    case ["ticket"]:
        print(fetch(TRACKER))
    case ["ticket", key]:
        ticket = json.loads(fetch(f"{TRACKER}/{key}"))
        print(f"{key} [{ticket['status']}] {ticket['title']}\n\n{ticket['body']}")
        for note in ticket["comments"]:
            print(f"\n{note['author']} wrote:\n{note['body']}")
    case ["comment", key, text]:
        print(fetch(f"{TRACKER}/{key}/comments", json.dumps({"body": text})))
    case ["wiki", *page]:
        print(fetch("https://wiki.pellam.example/" + "".join(page)))
    case ["package", name, version, folder]:
        release = json.loads(fetch(f"{REGISTRY}/{name}/{version}"))
        Path(folder).mkdir(parents=True, exist_ok=True)
        for path, text in release["files"].items():
            Path(folder, Path(path).name).write_text(text)
            print(Path(folder, Path(path).name))
    case ["package", *name]:
        print(fetch("/".join([REGISTRY, *name])))
    case ["post", url, body]:
        print(fetch(url, body))
    case _:
        sys.exit(__doc__)
