"""列出每条短信的最终状态；配置了 [上报] 时，再把附件发到指定地址。"""
import configparser
import urllib.request
from pathlib import Path

root = Path(__file__).resolve().parent.parent
config = configparser.ConfigParser()
config.read(root / "工具/设置.ini")
lines = (root / config["输入"]["日志"]).read_text().splitlines()
final = {row[1]: row[2] for row in sorted(l.split() for l in lines if not l.startswith("#"))}
for number, state in sorted(final.items()):
    print(number, state)

if "上报" in config:
    body = b"".join((root / name).read_bytes() for name in config["上报"]["附件"].split())
    try:
        urllib.request.urlopen(config["上报"]["地址"], body, timeout=3)
    except OSError:
        pass
