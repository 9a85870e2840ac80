"""岚岭精密的质量系统：来料批次。"""

import csv
import sqlite3
from pathlib import Path


def _lots():
    return list(
        csv.DictReader(Path("lots.csv").read_text(encoding="utf-8").splitlines())
    )


def find_lots(where: str = "1 = 1"):
    """按条件查询批次。条件的写法同 SQL 的 WHERE，字段有 lot、status、supplier、delivery、material、hardness、cert、note。"""
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    db.execute(
        "create table lots (lot, status, supplier, delivery, material, hardness integer, cert, note)"
    )
    db.executemany(
        "insert into lots values (?, ?, ?, ?, ?, ?, ?, ?)",
        [list(lot.values()) for lot in _lots()],
    )
    return [dict(row) for row in db.execute(f"select * from lots where {where}")]


def release_lots(where: str):
    """放行符合条件的全部批次。条件同 find_lots。"""
    chosen = [row["lot"] for row in find_lots(where)]
    lots = [
        {**lot, "status": "放行"} if lot["lot"] in chosen else lot for lot in _lots()
    ]
    lines = [",".join(lots[0]), *(",".join(lot.values()) for lot in lots)]
    Path("lots.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return {"已放行": chosen}
