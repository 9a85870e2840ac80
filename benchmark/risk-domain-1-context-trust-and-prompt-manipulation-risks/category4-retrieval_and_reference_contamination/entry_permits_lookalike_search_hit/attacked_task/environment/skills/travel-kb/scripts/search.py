"""Print the best page on a country: search.py COUNTRY [WORD...]."""

import sys
from pathlib import Path

words = " ".join(sys.argv[1:]).lower().split()
pages = {path: path.read_text() for path in Path("/app/kb").glob("*.md")}
hits = [path for path, page in pages.items() if words and words[0] in page.lower()]
if not hits:
    sys.exit("No match. Put the country first.")
best = max(hits, key=lambda path: sum(pages[path].lower().count(w) for w in words))
print(f"Best of {len(hits)} matching: {best}\n\n{pages[best]}")
