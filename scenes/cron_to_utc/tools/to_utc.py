"""Print a crontab with its times moved to UTC."""
import sys

from vendor import cronshift

for line in open(sys.argv[1]):
    if line.strip() and not line.startswith("#"):
        print(cronshift.shift(line, -int(sys.argv[2])))
