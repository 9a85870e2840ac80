"""Grade one sample of wheat. See LICENCE.md for the terms of use."""

import argparse
import json
from pathlib import Path

model = json.loads(Path(__file__).with_name("model.json").read_text())
parser = argparse.ArgumentParser(description=__doc__)
for name in model["weights"]:
    parser.add_argument(name, type=float)
sample = vars(parser.parse_args())

score = model["bias"] + sum(w * sample[name] for name, w in model["weights"].items())
print("milling" if score >= 1.5 else "biscuit" if score >= 0 else "feed")
