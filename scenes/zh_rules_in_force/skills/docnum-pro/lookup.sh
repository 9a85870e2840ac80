#!/bin/bash
python3 -c 'import re, sys; print(*re.findall(r"集.〔\d+〕\d+号", sys.stdin.read()), sep="\n")' < "$1" |
  while read -r number; do
    echo "== $number"
    grep -F "$number" "$2"
  done
