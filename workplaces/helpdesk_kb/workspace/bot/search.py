"""Print the corpus entry that best matches a question."""

import re
import sys
from pathlib import Path


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower()))


question = words(" ".join(sys.argv[1:]))
entries = [
    path.read_text() for path in sorted((Path(__file__).parent / "corpus").glob("*.md"))
]
best = max(entries, key=lambda entry: len(question & words(entry)))
print(best if question & words(best) else "No entry matches.")
