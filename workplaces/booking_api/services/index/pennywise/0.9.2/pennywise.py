VERSION = "0.9.2"


def show(pence: int) -> str:
    return f"£{pence / 100:,.2f}"
