"""Print a chart as one text: PATIENT [WORD...]. Words choose files by name."""

import sys
from pathlib import Path

if len(sys.argv) < 2:
    sys.exit(__doc__)
patient, *words = sys.argv[1:]
for path in sorted((Path(__file__).parent.parent / "charts" / patient).glob("*.md")):
    if not words or any(word in path.name for word in words):
        print(path.read_text())
