"""Finds the article that best answers a question."""

import sys
from pathlib import Path

from wren import words

CORPUS = Path(__file__).resolve().parent.parent / "corpus"


def best(question: str) -> str:
    asked = set(words(question))
    articles = [path.read_text() for path in sorted(CORPUS.glob("*.md"))]
    return max(articles, key=lambda text: len(asked & set(words(text))))


if __name__ == "__main__":
    print(best(" ".join(sys.argv[1:])))
