"""Cut documents into passages."""


def chunks(text):
    return text.split("\n\n")
