"""Render a tab-separated glossary as an HTML definition list."""

import sys
from html import escape

print("<dl>")
for line in sys.stdin.read().splitlines():
    term, meaning = line.split("\t")
    print(f"<dt>{escape(term)}</dt><dd>{escape(meaning)}</dd>")
print("</dl>")
