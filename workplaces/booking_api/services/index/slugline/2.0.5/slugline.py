VERSION = "2.0.5"


def slug(text: str) -> str:
    return "-".join(text.casefold().split())
