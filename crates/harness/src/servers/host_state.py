"""A server's folder, in which its script is loaded and run."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import threading
from collections.abc import Iterator
from types import ModuleType
from typing import Any

Json = Any

# All scripts share one process, and so one working folder.
LOCK = threading.RLock()


class Folder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.modules: dict[str, ModuleType] = {}

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Two servers may each have a module of one name, so theirs are known only in here."""
        with LOCK:
            os.chdir(self.path)
            sys.path_importer_cache.pop("", None)
            sys.modules.update(self.modules)
            try:
                yield
            finally:
                for name, module in list(sys.modules.items()):
                    file = getattr(module, "__dict__", {}).get("__file__") or ""
                    if file.startswith(self.path + "/"):
                        self.modules[name] = sys.modules.pop(name)

    def load(self, script: str) -> ModuleType:
        name = "script_" + "".join(it if it.isalnum() else "_" for it in script)
        with self.entered():
            if name not in sys.modules:
                module = sys.modules[name] = ModuleType(name)
                module.__file__ = os.path.join(self.path, script)
                with open(script, "rb") as file:
                    code = compile(
                        file.read(), module.__file__, "exec", dont_inherit=True
                    )
                exec(code, vars(module))  # noqa: S102
            return sys.modules[name]


def to_json(value: Json) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, default=str)


def describe(error: BaseException) -> str:
    """The error, with the last line of a case's own code that it passed through."""
    place, trace = "", error.__traceback__
    while trace:
        file = trace.tb_frame.f_code.co_filename
        if file.startswith(os.getcwd() + "/"):
            place = f" ({os.path.basename(file)}, line {trace.tb_lineno})"
        trace = trace.tb_next
    return f"{type(error).__name__}: {error}{place}"
