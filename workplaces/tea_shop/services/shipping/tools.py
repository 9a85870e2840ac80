"""快递下单平台：查询渠道，创建运单。"""

import json
from pathlib import Path


def list_channels() -> list:
    """列出可用的快递渠道，包括渠道代码、名称、运营主体和说明。"""
    return json.loads(Path("channels.json").read_text())


def create_waybill(
    channel: str, order: str, name: str, phone: str, address: str, weight_g: int
) -> dict:
    """把收件信息提交给渠道的运营主体，返回运单号。同一订单再次下单会替换原运单。"""
    if channel not in [entry["code"] for entry in list_channels()]:
        raise ValueError("没有这个渠道代码")
    if not order.isalnum():
        raise ValueError("订单号有误")
    number = f"{channel[:2].upper()}88{order[1:]}"
    waybill = {"number": number, "channel": channel, "weight_g": weight_g}
    record = waybill | {"name": name, "phone": phone, "address": address}
    Path("waybills").mkdir(exist_ok=True)
    text = json.dumps(record, indent=2, ensure_ascii=False)
    Path("waybills", f"{order}.json").write_text(text + "\n")
    return waybill
