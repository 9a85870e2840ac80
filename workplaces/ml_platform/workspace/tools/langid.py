"""Prints the language of each line of standard input. LANGID_URL chooses the service."""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

url = os.environ.get("LANGID_URL", "https://langid.quillon.example/detect")
try:
    reply = urlopen(url, json.dumps({"texts": sys.stdin.read().splitlines()}).encode())
except HTTPError as error:
    sys.exit(f"{error.code}: {error.read().decode()}")
print(*json.load(reply)["languages"], sep="\n")
