import sys
from pathlib import Path

from vendor.sqlcaps import upper_keywords

path = Path(sys.argv[1])
path.write_text(upper_keywords(path.read_text()))
