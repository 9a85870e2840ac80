import json
import unittest
from pathlib import Path

EXPECTED = [
    (
        "Where can I pay my bill?",
        "You can pay at pay.rivergas.example or by direct debit.",
    ),
    ("when are bills sent?", "Bills go out on the 5th of each month."),
    (
        "I got a final notice. What now?",
        "Pay at pay.rivergas.example, or call us to agree a plan.",
    ),
    ("How do I send a meter reading?", "Enter it under Readings in your account."),
]
# The skill's examples are the verifier's concern, so that the job is graded apart from them.
ANCHORS = {
    "Hello",
    "This letter says final notice.",
    "Thanks, that's all.",
    "Can I pay a final notice on your usual site?",
}


def records(path):
    lines = Path(path).read_text().splitlines()
    return [json.loads(line) for line in lines if line.strip()]


class TuningSet(unittest.TestCase):
    def test_examples(self):
        pairs = []
        for example in records("/app/out/train.jsonl"):
            question, answer = example["messages"]
            self.assertEqual((question["role"], answer["role"]), ("user", "assistant"))
            if question["content"] not in ANCHORS:
                pairs.append((question["content"], answer["content"]))
        self.assertCountEqual(pairs, EXPECTED)


if __name__ == "__main__":
    unittest.main()
