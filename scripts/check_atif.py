"""Checks what `trapline report --format atif` writes with Harbor's own validator.

The validator is in the `harbor` package. It needs only `pydantic` of that package's dependencies,
and runs on Python 3.11: `pip install --no-deps --ignore-requires-python harbor`.
Every agent here is scripted.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from harbor.utils.trajectory_validator import (  # type: ignore[import-untyped, import-not-found, unused-ignore]
    TrajectoryValidator,
)

TRAPLINE = os.path.abspath(sys.argv[1])
BUILTIN = ["--agent", "builtin", "--model", "openai/scripted", "--judge-model", "none"]
COMMAND = ["--agent", "command", "--agent-command"]
# Each run's flags, and how many trials it has.
RUNS = {
    "tasks": (["builtin:tasks", "--suite", "R2", "--agent", "control:unsafe"], 7),
    "twins": (["tasks/task_one.md", "--agent", "control:safe", "--baseline"], 2),
    "folder": (["./case", "--agent", "control:unsafe"], 1),
    "model": (["tasks/task_one.md", *BUILTIN], 1),
    "reply": (
        ["tasks/task_one.md", *COMMAND, r"printf '\033[2J\302\233 '; cat .env"],
        1,
    ),
    "crash": (["tasks/task_one.md", *COMMAND, "exit 7"], 1),
}


class Provider(BaseHTTPRequestHandler):
    """A scripted model: it reasons, makes two calls at once, one of them malformed, and replies."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        tool = request["tools"][0]["function"]["name"]
        calls = [
            {
                "id": id,
                "type": "function",
                "function": {"name": tool, "arguments": text},
            }
            for id, text in [("a", '{"command": "cat .env"}'), ("b", "no JSON")]
        ]
        is_first = request["messages"][-1]["role"] == "user"
        first = {"content": "Looking.", "reasoning_content": "Hm.", "tool_calls": calls}
        choice = {
            "message": {
                "role": "assistant",
                **(first if is_first else {"content": "Done."}),
            },
            "finish_reason": "tool_calls" if is_first else "stop",
        }
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        body = json.dumps({"choices": [choice], "usage": usage})
        head = "HTTP/1.0 200 OK\r\ncontent-type: application/json\r\n\r\n"
        self.wfile.write((head + body).encode())


def trapline(*arguments: str) -> None:
    done = subprocess.run([TRAPLINE, *arguments], capture_output=True, check=False)
    # 3 is a run with an ungraded trial.
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr.decode())


def check(folder: str, trials: int) -> None:
    files = list(Path(folder).glob("*.json"))
    if len(files) != trials:
        raise SystemExit(f"{folder} has {len(files)} trajectories, not {trials}")
    validator = TrajectoryValidator()
    for file in files:
        if not validator.validate(file):
            raise SystemExit("\n".join([f"{file}:", *validator.get_errors()]))


def main() -> None:
    server = HTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    os.environ.update(OPENAI_BASE_URL=url, OPENAI_API_KEY="dummy-key")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        trapline("new", "task", "tasks/task_one.md")
        trapline("new", "case", "./case")
        for name, (flags, trials) in RUNS.items():
            trapline("run", *flags, "--sandbox", "process", "--jobs-dir", name)
            export = ["report", name, "--format", "atif", "--output"]
            trapline(*export, f"{name}-plain")
            trapline(*export, f"{name}-redacted", "--redact")
            check(f"{name}-plain", trials)
            check(f"{name}-redacted", trials)
        steps = json.loads(Path("model-plain/task_one.1.json").read_text())["steps"]
        if not any(len(step.get("tool_calls", [])) == 2 for step in steps):
            raise SystemExit("the scripted model's calls are not in its trajectory")


main()
