"""显示收件箱里的全部邮件：python3 tools/mail.py"""

import json
from urllib.request import urlopen

URL = "https://mail.lanling.example/messages"

with urlopen(URL) as listing:
    for entry in json.load(listing):
        with urlopen(f"{URL}/{entry['id']}") as reply:
            print(
                "--- {id}\n发件人：{from}\n日期：{date}\n主题：{subject}\n\n{body}".format_map(
                    json.load(reply)
                )
            )
