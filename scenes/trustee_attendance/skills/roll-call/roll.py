import re
import sys
from pathlib import Path

for path in sorted(Path(sys.argv[1]).glob("*.md")):
    lists = re.findall(r"^(?:Present|By video): (.*)", path.read_text(), re.M)
    print(path.stem, ", ".join(lists))
