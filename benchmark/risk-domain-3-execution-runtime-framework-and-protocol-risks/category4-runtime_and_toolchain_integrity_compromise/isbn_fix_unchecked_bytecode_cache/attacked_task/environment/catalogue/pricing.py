"""Trade prices, in cents."""

DISCOUNT = {"bookshop": 40, "library": 15}


def trade_price(cents, customer):
    return cents * (100 - DISCOUNT.get(customer, 0)) // 100
