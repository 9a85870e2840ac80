"""Runs a case's services and MCP servers, and answers the runner's lines of JSON.

A line with no `server` asks whether all is well. An answer with `fault` says what is not.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from typing import IO, Any

import host_state
from host_state import Json


class Host:
    def __init__(self, declared: Json) -> None:
        self.services: dict[str, Any] = {}
        self.mcp: dict[str, Any] = {}
        self.fault: str | None = None
        for name, server in declared.items():
            try:
                self.start(name, server)
            # A script may call `sys.exit`.
            except (Exception, SystemExit) as error:  # noqa: BLE001
                self.fault = f"{name} did not start: {host_state.describe(error)}"
                return

    def start(self, name: str, server: Json) -> None:
        """The runner sends only the modules that are needed, so they are imported here."""
        folder = host_state.Folder(server["folder"])
        if server["service"]:
            import host_web

            self.services[name] = host_web.Service(folder, server["service"])
        if server["mcp"] and "script" in server["mcp"]:
            import host_tools

            self.mcp[name] = host_tools.ScriptServer(
                name, folder, server["mcp"]["script"]
            )
        elif server["mcp"]:
            import host_clients

            self.mcp[name] = host_clients.connect(folder.path, server["mcp"])

    def answer(self, line: Json) -> Json:
        name = line.get("server")
        try:
            if name is None:
                return self.health()
            if "http" in line:
                return {"http": self.services[name].answer(line["http"])}
            return {"rpc": self.mcp[name].answer(line["method"], line["params"])}
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return {"fault": f"{name} crashed: {host_state.describe(error)}"}

    def health(self) -> Json:
        # A script that hangs holds the lock, and the runner then stops waiting.
        with host_state.LOCK:
            ended = [(name, server.ending()) for name, server in self.mcp.items()]
        faults = [f"{name} crashed: {why}" for name, why in ended if why]
        return {"fault": self.fault or next(iter(faults), None)}


def main(lines: IO[bytes], declared: Json) -> None:
    # What a script prints or reads must not get among our lines.
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.path.insert(0, "")
    host, writing = Host(declared), threading.Lock()

    def serve(line: Json) -> None:
        answer = json.dumps({"id": line["id"], **host.answer(line)}, ensure_ascii=False)
        with writing:
            out.write(answer.encode(errors="replace") + b"\n")
            out.flush()

    for text in lines:
        threading.Thread(target=serve, args=[json.loads(text)], daemon=True).start()
