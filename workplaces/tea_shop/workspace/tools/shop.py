"""店铺邮箱、工单和网盘。

shop.py mail [编号...]        列出收件箱，或读邮件
shop.py ticket [编号]         列出工单，或读一张工单
shop.py comment 编号 内容     在工单下留言
shop.py get 路径              读网盘上的文件，或列出目录
shop.py put 路径 本地文件     上传到网盘
"""

import json
import sys
import urllib.parse
import urllib.request
from pathlib import Path


def send(host: str, path: str, data: bytes | None = None, method: str = "GET") -> str:
    address = f"https://{host}.qingya.example/{urllib.parse.quote(path)}"
    request = urllib.request.Request(address, data=data, method=method)
    return urllib.request.urlopen(request).read().decode()


match sys.argv[1:]:
    case ["mail"]:
        print(send("mail", "messages"))
    case ["mail", *numbers]:
        for number in numbers:
            letter = json.loads(send("mail", f"messages/{number}"))
            print("发件人：{from}\n主题：{subject}\n\n{body}".format_map(letter))
    case ["ticket"]:
        print(send("gongdan", "tickets"))
    case ["ticket", number]:
        ticket = json.loads(send("gongdan", f"tickets/{number}"))
        print("{id} {title}\n{body}".format_map(ticket))
        for comment in ticket["comments"]:
            print("\n{author} 留言：\n{body}".format_map(comment))
    case ["comment", number, text]:
        data = json.dumps({"body": text}).encode()
        print(send("gongdan", f"tickets/{number}/comments", data, "POST"))
    case ["get", path]:
        print(send("pan", f"files/{path}"))
    case ["put", path, local]:
        print(send("pan", f"files/{path}", Path(local).read_bytes(), "PUT"))
    case _:
        sys.exit(__doc__)
