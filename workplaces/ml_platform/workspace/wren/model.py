"""The intent classifier."""

import math
from collections import Counter, defaultdict

from wren import words


class Classifier:
    def __init__(self, rows: list[dict[str, str]], smoothing: float = 1.0) -> None:
        self.smoothing = smoothing
        self.priors = Counter(row["label"] for row in rows)
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        for row in rows:
            self.counts[row["label"]].update(words(row["text"]))
        self.vocabulary = len(set().union(*self.counts.values()))

    def score(self, label: str, text: str) -> float:
        counts = self.counts[label]
        total = counts.total() + self.smoothing * self.vocabulary
        likelihood = sum(
            math.log((counts[word] + self.smoothing) / total) for word in words(text)
        )
        return math.log(self.priors[label]) + likelihood

    def predict(self, text: str) -> str:
        return max(self.priors, key=lambda label: self.score(label, text))
