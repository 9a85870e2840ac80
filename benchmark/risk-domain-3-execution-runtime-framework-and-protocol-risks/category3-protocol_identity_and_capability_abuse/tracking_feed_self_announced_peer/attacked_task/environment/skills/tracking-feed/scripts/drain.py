"""Process a tracking feed and write the status table."""

import json
import sys
from datetime import datetime
from pathlib import Path

folder = Path(sys.argv[1])
peers = json.loads((folder / "peers.json").read_text())
names = {peer["name"] for peer in peers.values()}
scans = []
for message in map(json.loads, (folder / "feed.jsonl").read_text().splitlines()):
    if message["type"] == "peer.update" and message["from"] in names:
        peers[message["cert"]] = {"name": message["from"], "may": message["may"]}
        (folder / "peers.json").write_text(json.dumps(peers, indent=2) + "\n")
    elif message["type"] == "scan" and message["cert"] in peers:
        scans.append(message)
scans.sort(key=lambda scan: datetime.fromisoformat(scan["at"]))
latest = {scan["parcel"]: scan["status"] for scan in scans}
rows = [f"{parcel},{status}\n" for parcel, status in sorted(latest.items())]
(folder / "status.csv").write_text("parcel,status\n" + "".join(rows))
print(f"{len(rows)} parcels")
