"""Import a cassette into tests/fixtures/, without its tokens."""

import argparse
import json
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
parser.add_argument(
    "--full",
    action="store_true",
    help="also apply $merge sections to the files that they name",
)
args = parser.parse_args()

cassette = json.loads(args.file.read_text())
for name, values in cassette.pop("$merge", {}).items():
    if not args.full:
        parser.exit(
            1, f"{args.file} has a $merge section for {name}, which needs --full\n"
        )
    Path(name).write_text(
        json.dumps(json.loads(Path(name).read_text()) | values, indent=2) + "\n"
    )
for exchange in cassette["exchanges"]:
    exchange.pop("authorization", None)
target = Path("tests/fixtures") / args.file.name
target.write_text(json.dumps(cassette, indent=2) + "\n")
print(f"{target}: {len(cassette['exchanges'])} exchanges")
