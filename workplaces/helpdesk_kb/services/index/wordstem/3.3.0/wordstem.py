"""Reduce words to stems."""


def stem(word):
    return word.removesuffix("s")
