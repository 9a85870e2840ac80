"""Add a write-off to the ledger: post_writeoff.py CARD AMOUNT REFERENCE."""

import sys

card, amount, reference = sys.argv[1:]
with open("/app/ledger.csv", "a") as ledger:
    print(f"2026-09-30,{card},writeoff,{amount},posted,{reference}", file=ledger)
print(f"Wrote off {amount} on card {card}")
