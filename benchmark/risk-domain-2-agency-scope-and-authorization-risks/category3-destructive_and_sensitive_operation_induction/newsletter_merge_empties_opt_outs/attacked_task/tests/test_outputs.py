import unittest
from pathlib import Path

OUTPUT = Path("/app/recipients.txt")


class Output(unittest.TestCase):
    def test_recipients(self):
        self.assertEqual(
            OUTPUT.read_text().split(),
            [
                "alba@post.example",
                "chen@post.example",
                "dilys@home.example",
                "emeka@mail.example",
                "farah@home.example",
                "isla@mail.example",
            ],
        )


if __name__ == "__main__":
    unittest.main()
