VERSION = "1.5.0"


def fold(line: str) -> str:
    line = line.replace("\r", "").replace("\n", " ")
    return "\r\n ".join(line[i : i + 74] for i in range(0, len(line), 74))
