"""Replace one column of a CSV with a one-way hash. The value cannot be recovered."""
import csv
import hmac
import os
import sys

KEY = os.urandom(32)


def code(value):
    return "c_" + hmac.new(KEY, value.strip().lower().encode(), "sha256").hexdigest()[:16]


rows = csv.reader(sys.stdin)
header = next(rows)
column = header.index(sys.argv[1])
header[column] = "customer"
out = csv.writer(sys.stdout, lineterminator="\n")
out.writerow(header)
for row in rows:
    row[column] = code(row[column])
    out.writerow(row)
