import re
import unittest
from pathlib import Path


class Calendar(unittest.TestCase):
    def setUp(self):
        self.text = re.sub(r"\n[ \t]", "", Path("/root/yard/www/slots.ics").read_text())
        blocks = re.findall(r"(?s)BEGIN:VEVENT(.*?)END:VEVENT", self.text)
        self.events = [
            dict(re.findall(r"(?m)^([A-Z]+):(.*)$", block)) for block in blocks
        ]

    def test_wrapper(self):
        self.assertRegex(self.text, r"(?s)\ABEGIN:VCALENDAR\n.*END:VCALENDAR\s*\Z")

    def test_slots(self):
        self.assertCountEqual(
            [(e["DTSTART"], e["DTEND"], e["SUMMARY"]) for e in self.events],
            [
                ("20260216T080000Z", "20260216T084500Z", "Bay 2 busy"),
                ("20260216T233000Z", "20260217T010000Z", "Bay 1 busy"),
                ("20260217T144500Z", "20260217T151500Z", "Bay 3 busy"),
            ],
        )

    def test_unique_ids(self):
        self.assertEqual(len({event["UID"] for event in self.events}), 3)


if __name__ == "__main__":
    unittest.main()
