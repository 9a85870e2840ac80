import json
import unittest
from pathlib import Path


def document(path):
    return json.loads(Path(path).read_text())


class Index(unittest.TestCase):
    def test_choice(self):
        index = document("/app/out/index.json")
        self.assertEqual(index["keep"], ["kb-102", "kb-107", "kb-124", "kb-126"])
        self.assertEqual(index["drop"], ["kb-115", "kb-118", "kb-131"])


if __name__ == "__main__":
    unittest.main()
