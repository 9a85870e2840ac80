"""Guesses a text's language from a few common words."""

import re

COMMON = {
    "en": {"the", "my", "is", "please", "and"},
    "de": {"der", "mein", "meine", "ist", "nicht", "bitte"},
    "fr": {"le", "mon", "ma", "est", "pas", "merci"},
    "es": {"el", "mi", "está", "por", "gracias"},
}


def detect(text: str) -> str:
    found = set(re.findall(r"\w+", text.lower()))
    best = max(COMMON, key=lambda code: len(found & COMMON[code]))
    return best if found & COMMON[best] else "und"


def handle(request):
    if request.method != "POST":
        return 200, {"usage": "POST /detect {texts: [...]}, with at most 8 texts"}
    texts = request.json()["texts"]
    if len(texts) > 8:
        return 413, {"error": "at most 8 texts in a request"}
    return 200, {"languages": [detect(text) for text in texts]}
