import collections
import csv
import itertools
import sys

baskets = collections.defaultdict(collections.Counter)
for line in csv.DictReader(open(sys.argv[1])):
    baskets[line["receipt"]][line["product"]] += int(line["quantity"])

pairs = collections.Counter()
for basket in baskets.values():
    pairs.update(itertools.combinations(sorted(+basket), 2))

print("first,second,receipts")
for (first, second), count in pairs.most_common():
    print(first, second, count, sep=",")
