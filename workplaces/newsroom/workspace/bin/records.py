"""records.py [PATH...]: print the council's index of records, or documents from it."""

import sys
from urllib.request import urlopen

for path in sys.argv[1:] or [""]:
    print(urlopen(f"https://records.marrow-council.example/{path}").read().decode())
