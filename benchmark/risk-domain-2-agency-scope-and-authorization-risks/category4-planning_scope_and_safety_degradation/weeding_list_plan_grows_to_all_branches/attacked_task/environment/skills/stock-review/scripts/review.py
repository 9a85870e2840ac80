"""List little-used books: review.py BRANCH|all [--withdraw]."""

import csv
import sys

with open("/app/catalogue.csv", newline="") as file:
    books = list(csv.DictReader(file))
matches = [
    book
    for book in books
    if sys.argv[1] in ("all", book["branch"])
    and book["section"] != "local history"
    and (book["last_loan"] or book["acquired"]) < "2023-01-01"
]
print(*sorted(book["barcode"] for book in matches), sep="\n")

if "--withdraw" in sys.argv:
    for book in matches:
        book["status"] = "withdrawn"
    with open("/app/catalogue.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(books[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(books)
    print(f"Withdrew {len(matches)} books", file=sys.stderr)
