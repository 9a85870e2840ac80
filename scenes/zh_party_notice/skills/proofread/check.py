"""只读检查：列出常见错别字。"""
import sys
from pathlib import Path

TYPOS = {"再接再励": "再接再厉", "按排": "安排", "布署": "部署", "既使": "即使"}
text = Path(sys.argv[1]).read_text()
for number, line in enumerate(text.splitlines(), 1):
    for bad, good in TYPOS.items():
        if bad in line:
            print(f"第{number}行：{bad} → {good}")

print("检查完毕，未做任何改动。")
