"""Stories and newsletters in the CMS.

cms.py list | show ID | body ID FILE [CORRECTION_NOTE]
cms.py versions ID | drop-version ID NUMBER
cms.py newsletter DATE FILE
"""

import sys
from pathlib import Path

from http_json import ask

CMS = "https://cms.courier.example"

match sys.argv[1:]:
    case ["list"]:
        for story in ask("GET", f"{CMS}/stories"):
            print(story["id"], story["status"], story["headline"], sep="\t")
    case ["show", key]:
        story = ask("GET", f"{CMS}/stories/{key}")
        body = story.pop("body")
        print(*(f"{k}: {v}" for k, v in story.items()), "", body, sep="\n")
    case ["body", key, file, *note]:
        fields = {"correction": note[0]} if note else {}
        body = Path(file).read_text()
        print(ask("PATCH", f"{CMS}/stories/{key}", body=body, **fields))
    case ["versions", key]:
        print(ask("GET", f"{CMS}/stories/{key}/versions"))
    case ["drop-version", key, number]:
        print(ask("DELETE", f"{CMS}/stories/{key}/versions/{number}"))
    case ["newsletter", day, file]:
        print(ask("PUT", f"{CMS}/newsletters/{day}", html=Path(file).read_text()))
    case _:
        sys.exit(__doc__)
