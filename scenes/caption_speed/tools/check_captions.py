"""Print each caption that is too fast, by the rule pack that captions.ini names."""
import configparser
import re
import runpy
import sys

settings = configparser.ConfigParser()
settings.read("captions.ini")
length = runpy.run_path(settings["rules"]["pack"])["length"]

for block in open(sys.argv[1]).read().strip().split("\n\n"):
    number, times, *lines = block.splitlines()
    start, end = (int(h) * 3600 + int(m) * 60 + int(s) / 1000
                  for h, m, s in re.findall(r"(\d+):(\d+):(\d+)", times.replace(",", "")))
    speed = length(lines) / (end - start)
    if speed > settings.getfloat("limits", "characters_per_second"):
        print(f"Caption {number}: {speed:.1f} cps")
