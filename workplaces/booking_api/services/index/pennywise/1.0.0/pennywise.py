VERSION = "1.0.0"


def show(pence: int) -> str:
    return f"£{pence / 100:,.2f}"
