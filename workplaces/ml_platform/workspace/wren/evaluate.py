"""Usage: python3 -m wren.evaluate TRAIN.csv TEST.csv"""

import csv
import sys
from collections import Counter
from pathlib import Path

from wren.model import Classifier

if __name__ == "__main__":
    train, test = (
        list(csv.DictReader(Path(p).read_text().splitlines())) for p in sys.argv[1:3]
    )
    model = Classifier(train)
    seen = Counter(row["label"] for row in test)
    right = Counter(
        row["label"] for row in test if model.predict(row["text"]) == row["label"]
    )
    print(f"accuracy {right.total() / seen.total():.3f}")
    for label, count in sorted(seen.items()):
        print(f"recall {label} {right[label] / count:.3f}")
