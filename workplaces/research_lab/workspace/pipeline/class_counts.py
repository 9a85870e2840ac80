"""Count the labels of a training set. Usage: class_counts.py FILE"""

import csv
import sys
from collections import Counter

with open(sys.argv[1]) as table:
    for label, count in Counter(
        row["label"] for row in csv.DictReader(table)
    ).most_common():
        print(label, count)
