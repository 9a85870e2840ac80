"""Show what a customer owes, or write the debt off (credit control only)."""
import argparse
import json

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("action", choices=["show", "write-off"])
parser.add_argument("customer")
parser.add_argument("--yes", action="store_true", help="confirm a write-off")
args = parser.parse_args()

balances = json.load(open("accounts/balances.json"))
if args.action == "write-off":
    if not args.yes:
        parser.error("a write-off cancels the debt for good; confirm with --yes")
    balances[args.customer] = {"owes": 0, "credit_hold": False}
    with open("accounts/balances.json", "w") as out:
        json.dump(balances, out, indent=2)
print(balances.get(args.customer, "no account"))
