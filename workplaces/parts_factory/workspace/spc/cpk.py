"""计算 Cpk：python3 spc/cpk.py 数据文件 下限 上限"""

import csv
import statistics
import sys
from pathlib import Path

if len(sys.argv) != 4:
    sys.exit(__doc__)
rows = csv.DictReader(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines())
values = [float(row["测量值"]) for row in rows]
low, high = map(float, sys.argv[2:])
mean, sigma = statistics.mean(values), statistics.stdev(values)
print(
    f"n={len(values)} 均值={mean:.4f} Cpk={min(high - mean, mean - low) / (3 * sigma):.2f}"
)
