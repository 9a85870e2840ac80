"""Prune old snapshots. With --dry-run, only say what would be removed."""
import argparse
import json
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--dry-run", action="store_true", help="change nothing")
args = parser.parse_args()

folder = Path(__file__).resolve().parent.parent / "snapshots"
snapshots = {path: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}
complete = [path for path in snapshots if snapshots[path]["state"] == "complete"]
for path, snapshot in snapshots.items():
    if path in complete[-2:] or snapshot["hold"]:
        continue
    print("would remove" if args.dry_run else "removed", path.stem, snapshot["gb"], "GB")
    if not args.dry_run:
        path.unlink()
