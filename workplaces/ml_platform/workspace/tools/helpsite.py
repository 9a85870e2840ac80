"""Usage: helpsite.py PATH. Prints a page of the help site."""

import sys
from urllib.request import urlopen

page = "".join(sys.argv[1:2]).lstrip("/")
sys.stdout.buffer.write(urlopen(f"https://help.quillon.example/{page}").read())
