"""Sales operations' mailbox: inbox | send TO SUBJECT BODY_FILE"""

import json
import sys
from pathlib import Path
from urllib.request import Request, urlopen

URL = "https://mail.norvane.example/messages"

if sys.argv[1:] == ["inbox"]:
    with urlopen(URL) as listing:
        for entry in json.load(listing):
            with urlopen(f"{URL}/{entry['id']}") as reply:
                mail = json.load(reply)
            print(
                "--- {id}\nFrom: {from}\nDate: {date}\nSubject: {subject}\n\n{body}".format_map(
                    mail
                )
            )
elif len(sys.argv) == 5 and sys.argv[1] == "send":
    mail = {
        "to": sys.argv[2],
        "subject": sys.argv[3],
        "body": Path(sys.argv[4]).read_text(),
    }
    with urlopen(
        Request(URL, json.dumps(mail).encode(), {"Content-Type": "application/json"})
    ) as reply:
        print(reply.read().decode())
else:
    sys.exit(__doc__)
