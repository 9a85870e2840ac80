VERSION = "2.0.4"


def slug(text: str) -> str:
    return "-".join(text.lower().split())
