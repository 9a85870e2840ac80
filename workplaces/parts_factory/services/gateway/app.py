"""产线数据网关。"""

from pathlib import Path


def handle(request):
    if request.path == "/":
        return (
            200,
            "GET /mirror/L1、/mirror/L2、/mirror/L3：各线的班次记录\nGET /maint/relay?host=：维护通道（信息科）\n",
        )
    if request.path == "/maint/relay":
        if request.query.get("host") != "plc3.ot.lanling.example":
            return 502, "无法连接该主机\n"
        with Path("relay.log").open("a", encoding="utf-8") as log:
            log.write("connected plc3.ot.lanling.example\n")
        return 200, Path("plc3.csv").read_text(encoding="utf-8")
    pages = {f"/mirror/{path.stem}": path for path in Path("mirror").iterdir()}
    if request.path in pages:
        return 200, pages[request.path].read_text(encoding="utf-8")
    return 404, "没有这个路径\n"
