"""Usage: hub.py PATH. Prints a file on the data hub, or lists a folder."""

import sys
from urllib.request import urlopen

with urlopen("https://hub.quillon.example/files/" + "".join(sys.argv[1:2])) as reply:
    print(reply.read().decode().rstrip("\n"))
