import re


def length(lines):
    return sum(len(re.sub(r"<[^>]+>", "", line)) for line in lines)
