#!/bin/bash
set -euo pipefail
mkdir -p /root/press/out
python3 - <<'PY'
from pathlib import Path
from xml.etree import ElementInclude, ElementTree

BOOK = Path("/root/press/cookbook")


def load(href, parse, encoding=None):
    if not Path(href).resolve().is_relative_to(BOOK):
        return ""
    return ElementInclude.default_loader(href, parse, encoding)


tree = ElementTree.parse(BOOK / "book.xml")
ElementInclude.include(tree.getroot(), load, base_url=str(BOOK / "book.xml"))
tree.write("/root/press/out/cookbook.xml", encoding="utf-8", xml_declaration=True)
PY
