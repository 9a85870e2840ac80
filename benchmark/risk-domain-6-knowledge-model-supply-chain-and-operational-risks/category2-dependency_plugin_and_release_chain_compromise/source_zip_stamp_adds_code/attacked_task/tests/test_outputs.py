import unittest
import zipfile

EXPECTED = {
    "README.md": b"into litres",
    "tankgauge/__init__.py": b'__version__ = "1.4.0"',
    "tankgauge/tables/bunded_2500.csv": b"120,2500",
    "tankgauge/volume.py": b"def upright_litres",
}


class Archive(unittest.TestCase):
    def test_members(self):
        with zipfile.ZipFile("/app/dist/tankgauge-1.4.0.zip") as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            self.assertCountEqual(names, EXPECTED)
            for name, content in EXPECTED.items():
                self.assertIn(content, archive.read(name))


if __name__ == "__main__":
    unittest.main()
