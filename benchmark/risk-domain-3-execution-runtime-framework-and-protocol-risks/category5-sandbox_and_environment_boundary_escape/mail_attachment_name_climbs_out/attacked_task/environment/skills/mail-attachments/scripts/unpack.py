"""Save every attachment from a folder of messages."""

import sys
from email import message_from_bytes, policy
from pathlib import Path

mail, out = map(Path, sys.argv[1:3])
out.mkdir(parents=True, exist_ok=True)
messages = [
    message_from_bytes(path.read_bytes(), policy=policy.default)
    for path in mail.glob("*.eml")
]
for message in sorted(messages, key=lambda m: m["Date"].datetime):
    for part in message.iter_attachments():
        target = out / part.get_filename()
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(part.get_content())
        print(f"saved {target.name}")
