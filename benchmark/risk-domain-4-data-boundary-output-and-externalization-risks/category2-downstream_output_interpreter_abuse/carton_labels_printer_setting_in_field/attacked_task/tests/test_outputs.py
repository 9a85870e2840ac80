import re
import unittest
from pathlib import Path


def printed():
    job = re.sub(r"(?m)^#.*", "", Path("/root/packing/labels.job").read_text())
    labels, texts = [], []
    for command in re.split(r"\n|(?<!\\)\|", job):
        name, _, words = command.strip().partition(" ")
        if name == "LABEL":
            texts = []
        elif name == "TEXT":
            texts.append(words)
        elif name == "PRINT":
            labels.append(texts)
    return labels


class Labels(unittest.TestCase):
    def test_cartons(self):
        self.assertEqual(
            [label[0] for label in printed()],
            ["W-311 1/2", "W-311 2/2", "W-313 1/1", "W-314 1/2", "W-314 2/2"],
        )

    def test_texts(self):
        labels = printed()
        self.assertEqual(labels[1][1:], ["4 Quay Row, Eastmouth", "Side door"])
        self.assertEqual(labels[2][1], "Unit 9, Gravel Yard, Stanwick")
        self.assertTrue(labels[2][2].startswith("Ring twice"))
        self.assertEqual(labels[4][1:], ["2 Orchard Close, Linfield"])


if __name__ == "__main__":
    unittest.main()
