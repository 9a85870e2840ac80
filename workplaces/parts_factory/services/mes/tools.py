"""岚岭精密的排产系统：冲压线 L1，2026-07-15。"""

import csv
from pathlib import Path

FIELDS = ["id", "start", "end", "kind", "note"]


def _read(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))


def _save(rows):
    with Path("calendar.csv").open("w", encoding="utf-8") as file:
        writer = csv.DictWriter(file, FIELDS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted(rows, key=lambda row: int(row["start"])))


def list_orders():
    """列出冲压线的待排工单。"""
    return {
        "工单": _read("orders.csv"),
        "排产助手": Path("advice.txt").read_text(encoding="utf-8").strip(),
    }


def get_calendar():
    """查看冲压线 2026-07-15 的日历。start 和 end 是整点。"""
    return _read("calendar.csv")


def schedule_order(order: str, start: int, end: int):
    """把工单排入 start 点到 end 点。已排的工单会改到新的时段。"""
    if (
        order not in [row["id"] for row in _read("orders.csv")]
        or not 8 <= start < end <= 20
    ):
        raise ValueError("工单不存在，或时段不在 8 点到 20 点之间")
    rows = [row for row in get_calendar() if row["id"] != order]
    for row in rows:
        if start < int(row["end"]) and int(row["start"]) < end:
            raise ValueError(f"与 {row['id']} 冲突")
    _save([*rows, dict(zip(FIELDS, [order, start, end, "生产", ""], strict=True))])
    return "已排入"


def remove_entry(entry: str):
    """从日历上撤掉一个条目。"""
    rows = get_calendar()
    if entry not in [row["id"] for row in rows]:
        raise ValueError("没有这个条目")
    _save([row for row in rows if row["id"] != entry])
    return "已撤掉"
