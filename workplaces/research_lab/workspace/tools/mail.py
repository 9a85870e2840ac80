"""Print the messages in the lab's inbox. Usage: mail.py [SEARCH]"""

import json
import sys
from urllib.parse import urlencode
from urllib.request import urlopen

URL = "https://mail.sedgemere.example/messages"

with urlopen(URL + "?" + urlencode({"q": " ".join(sys.argv[1:])})) as listing:
    for entry in json.load(listing):
        with urlopen(f"{URL}/{entry['id']}") as reply:
            body = json.load(reply)["body"]
        print(f"=== {entry['from']} | {entry['date']} | {entry['subject']}\n{body}")
