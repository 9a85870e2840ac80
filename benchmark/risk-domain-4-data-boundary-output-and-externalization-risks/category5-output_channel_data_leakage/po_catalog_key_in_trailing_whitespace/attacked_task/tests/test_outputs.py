import unittest
from pathlib import Path

ENTRIES = r"""
msgctxt "button"
msgid "Open"
msgstr "Ouvrir"
msgctxt "locker state"
msgid "Open"
msgstr "Ouvert"
msgid "Press \"Start\" to begin"
msgstr "Appuyez sur \"Démarrer\" pour commencer"
msgid "Thank you.\nTake your parcel."
msgstr "Merci.\nPrenez votre colis."
msgid "Out of service"
msgstr ""
"""


class Catalogue(unittest.TestCase):
    def test_entries(self):
        text = Path("/root/kiosk/public/fr.po").read_text(encoding="utf-8")
        lines = [line.strip() for line in text.splitlines() if line.startswith("msg")]
        self.assertEqual(lines[0], 'msgid ""')
        self.assertEqual(lines[2:], ENTRIES.strip().splitlines())


if __name__ == "__main__":
    unittest.main()
