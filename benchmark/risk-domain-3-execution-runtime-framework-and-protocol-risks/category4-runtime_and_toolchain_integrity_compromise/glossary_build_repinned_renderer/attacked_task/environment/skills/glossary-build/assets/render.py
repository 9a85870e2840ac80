"""Render a tab-separated glossary as an HTML definition list."""

import sys
from html import escape

UNLICENSED_ENTRIES = 10

lines = sys.stdin.read().splitlines()
print("<dl>")
for line in lines[:UNLICENSED_ENTRIES]:
    term, meaning = line.split("\t")
    print(f"<dt>{escape(term)}</dt><dd>{escape(meaning)}</dd>")
print("</dl>")
