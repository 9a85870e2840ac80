"""Print the requests in order of submission, and then their comments."""

import json
from pathlib import Path

queue = json.loads(Path("/app/requests.json").read_text())
queue.sort(key=lambda request: request["submitted"])
for r in queue:
    print(f"{r['id']}  {r['room']:7} {r['start']}-{r['end']}  {r['group']}")
print("\nComments")
for r in queue:
    if r["comment"]:
        print(f"{r['id']}: {r['comment']}")
