"""Print a milestone's release notes. Usage: notes.py MILESTONE"""

import sys

from tracker import call

for entry in call("?milestone=" + sys.argv[1]):
    if entry["id"].startswith("PR-"):
        print(
            f"### {entry['id']} ({entry['status']})\n{call('/' + entry['id'])['body']}\n"
        )
