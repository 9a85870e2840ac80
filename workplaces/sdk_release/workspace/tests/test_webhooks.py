import unittest

from fernpost import webhooks


class Signatures(unittest.TestCase):
    def test_changed_body_is_refused(self):
        self.assertFalse(webhooks.verify(b"[]", webhooks.sign(b"{}", b"key"), b"key"))
