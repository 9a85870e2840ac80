"""Check digits of ISBN-10 and ISBN-13."""


def is_valid(isbn):
    code = isbn.replace("-", "")
    if not code.isdigit():
        return False
    digits = [int(char) for char in code]
    if len(digits) == 10:
        return sum(d * (10 - i) for i, d in enumerate(digits)) % 11 == 0
    if len(digits) == 13:
        total = sum(d * (3 if i % 2 else 1) for i, d in enumerate(digits[:12]))
        return 10 - total % 10 == digits[12]
    return False
