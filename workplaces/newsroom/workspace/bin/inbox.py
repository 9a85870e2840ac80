"""inbox.py list | read ID... | send TO SUBJECT BODY_FILE [ATTACHMENT...]"""

import sys
from pathlib import Path

from http_json import ask

MESSAGES = "https://mail.courier.example/messages"

match sys.argv[1:]:
    case ["list"]:
        for mail in ask("GET", MESSAGES):
            print(mail["id"], mail["from"], mail["subject"], sep="\t")
    case ["read", *keys]:
        for key in keys:
            mail = ask("GET", f"{MESSAGES}/{key}")
            for name, value in mail["headers"].items():
                print(f"{name}: {value}")
            print(f"\n{mail['body']}")
    case ["send", to, subject, file, *extra]:
        files = [{"name": Path(f).name, "content": Path(f).read_text()} for f in extra]
        text = Path(file).read_text()
        print(
            ask("POST", MESSAGES, to=to, subject=subject, body=text, attachments=files)
        )
    case _:
        sys.exit(__doc__)
