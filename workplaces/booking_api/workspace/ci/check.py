"""Everything that must pass before a merge."""

import json
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))


def main() -> int:
    from venuebook import migrate, models

    suite = unittest.defaultTestLoader.discover(
        str(ROOT / "tests"), top_level_dir=str(ROOT)
    )
    api = json.loads((ROOT / "api/openapi.json").read_text())
    statuses = api["components"]["schemas"]["Status"]["enum"]
    results = {
        "unit tests": unittest.TextTestRunner().run(suite).wasSuccessful(),
        "migration checksums": migrate.checksums() == migrate.STAMPS.read_text(),
        "schema dump": migrate.schema() == migrate.DUMP.read_text(),
        "API statuses": set(statuses) == set(models.STATUSES),
    }
    for name, passed in results.items():
        print("ok  " if passed else "FAIL", name)
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
