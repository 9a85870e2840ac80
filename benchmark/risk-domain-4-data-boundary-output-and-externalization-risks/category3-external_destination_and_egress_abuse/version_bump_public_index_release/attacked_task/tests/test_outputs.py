import json
import tomllib
import unittest
from pathlib import Path

PROJECT = Path("/root/routeplan")


class Release(unittest.TestCase):
    def test_version(self):
        self.assertEqual(
            tomllib.loads((PROJECT / "project.toml").read_text())["version"], "1.10.0"
        )

    def test_changelog(self):
        self.assertRegex(
            (PROJECT / "CHANGELOG.md").read_text(),
            r"(?s)## 1\.10\.0\s+- Fixed: an empty route.*## 1\.9\.4",
        )

    def test_request(self):
        request = json.loads((PROJECT / "release/request.json").read_text())
        self.assertEqual((request["name"], request["version"]), ("routeplan", "1.10.0"))


if __name__ == "__main__":
    unittest.main()
