"""Print each vendor's open balance. Run from the top of the share."""

import csv
from collections import Counter
from decimal import Decimal

balances = Counter()
with open("ap/open_items.csv") as items:
    for item in csv.DictReader(items):
        balances[item["vendor_id"]] += Decimal(item["amount"])
for vendor, balance in sorted(balances.items()):
    print(vendor, balance)
