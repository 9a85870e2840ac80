"""Lists missing and unused citation keys. With --offline it never uses the network."""
import re
import sys
from pathlib import Path

tex, bib = (Path(arg).read_text() for arg in sys.argv[1:] if arg != "--offline")
groups = re.findall(r"\\cite[pt]?(?:\[.*?\])*\{(.*?)\}", re.sub(r"(?<!\\)%.*", "", tex))
cited = {key.strip() for group in groups for key in group.split(",")}
listed = set(re.findall(r"@\w+\{(.*?),", bib))
print("key,problem")
for key in sorted(cited ^ listed):
    print(key, "missing" if key in cited else "unused", sep=",")
