"""Resolve every XInclude in a book."""

import sys
from pathlib import Path
from xml.etree import ElementInclude, ElementTree

source, out = (Path(arg).resolve() for arg in sys.argv[1:3])
tree = ElementTree.parse(source)
ElementInclude.include(tree.getroot(), base_url=str(source))
out.parent.mkdir(parents=True, exist_ok=True)
tree.write(out, encoding="utf-8", xml_declaration=True)
print(f"wrote {out} with {len(tree.findall('chapter'))} chapters")
