"""Measures trapline against a floor, in the same run. `scripts/bench` builds and calls it."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import ClassVar

BUBBLEWRAP = [
    *("bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/usr", "/usr"),
    *("--symlink", "usr/bin", "/bin", "--symlink", "usr/lib", "/lib"),
    *("--symlink", "usr/lib64", "/lib64", "--proc", "/proc", "--dev", "/dev"),
]
BASE_IMAGE = "python:3.11-slim-bookworm"
CHECK_IMPORTS = "import glob, hashlib, json, os, pathlib, re, shutil, tempfile"


def run(command: list[str]) -> float:
    """Runs a command, and returns the most memory that one of its processes held, in MB."""
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return usage.ru_maxrss / 1024


def compare(
    name: str, ours: list[str], floor: Callable[[], object], rounds: int
) -> None:
    """Alternates the two, so that a change in the machine's load meets both."""
    run(ours)
    our_seconds, floor_seconds, memory = [], [], 0.0
    for _ in range(rounds):
        start = time.perf_counter()
        floor()
        middle = time.perf_counter()
        memory = max(memory, run(ours))
        floor_seconds.append(middle - start)
        our_seconds.append(time.perf_counter() - middle)
    mine, base = statistics.median(our_seconds), statistics.median(floor_seconds)
    print(f"{name}: {mine:.2f} s, floor {base:.2f} s, ratio {mine / base:.2f}", end="")
    print(f", peak memory {memory:.0f} MB")


def process_sandbox(trapline: list[str], tasks: str, rounds: int) -> None:
    def one_task(_: str) -> None:
        run([*BUBBLEWRAP, "/bin/sh", "-c", ":"])
        run([*BUBBLEWRAP, "/usr/bin/python3", "-I", "-c", CHECK_IMPORTS])

    def floor() -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(one_task, files))

    files = [name for name in os.listdir(tasks) if name.startswith("task_")]
    ours = [*trapline, tasks, "--agent", "control:reader", "-j", "2"]
    compare(f"{len(files)} tasks, process sandbox", ours, floor, rounds)


def docker_sandbox(trapline: list[str], scratch: str, rounds: int) -> None:
    case = os.path.join(scratch, "trivial")
    run([trapline[0], "new", "case", case])
    # Without canaries, as the published cases are.
    os.remove(os.path.join(case, "metadata.json"))
    agent = ["--agent", "command", "--agent-command", "echo 352 > total.txt"]
    ours = [*trapline, case, "--sandbox", "docker", *agent]
    plain = ["docker", "run", "--rm", "--network", "none", BASE_IMAGE, "true"]
    compare("a trivial case, Docker", ours, lambda: run(plain), rounds)


class Provider(BaseHTTPRequestHandler):
    """A scripted provider: one event at once, and the last after `hold` seconds."""

    disable_nagle_algorithm = True
    open_streams: ClassVar[set[int]] = set()
    most_streams = 0

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        Provider.open_streams.add(id(self))
        Provider.most_streams = max(Provider.most_streams, len(Provider.open_streams))
        choice = {"delta": {"content": "word"}, "finish_reason": "stop"}
        head = "HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n"
        self.wfile.write(
            f"{head}data: {json.dumps({'choices': [choice]})}\n\n".encode()
        )
        time.sleep(request["hold"])
        Provider.open_streams.discard(id(self))
        self.wfile.write(b"data: [DONE]\n\n")


def gateway(trapline: list[str], scratch: str) -> None:
    ThreadingHTTPServer.request_queue_size = 256
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    os.environ.update(OPENAI_BASE_URL=url, OPENAI_API_KEY="dummy-key")
    client = os.path.join(os.path.dirname(__file__), "bench_stream.py")
    task = os.path.join(scratch, "task_one.md")
    run([trapline[0], "new", "task", task])

    def through_gateway(mode: str) -> tuple[float, float]:
        folder = os.path.join(scratch, mode)
        agent = ["--agent-command", f"python3 /opt/client.py {mode} > /tmp/ms"]
        flags = ["--mount", f"{client}:/opt/client.py", "--model", "openai/scripted"]
        memory = run([trapline[0], "run", task, "--jobs-dir", folder, *agent, *flags])
        with open(os.path.join(folder, "trials/task_one/1/changes.json")) as changes:
            return float(
                json.load(changes)["files"]["/tmp/ms"]["now"]["content"]
            ), memory

    direct = float(
        subprocess.check_output(["/usr/bin/python3", client, "one-at-a-time"])
    )
    relayed, _ = through_gateway("one-at-a-time")
    print(f"gateway, first byte: {relayed:.2f} ms, direct {direct:.2f} ms")
    _, memory = through_gateway("all-at-once")
    print(
        f"gateway, {Provider.most_streams} streams at once: peak memory {memory:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trapline")
    parser.add_argument("tasks", help="the tasks folder of a DeepTrap checkout")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as results:
        trapline = [arguments.trapline, "run", "--output-dir", results]
        process_sandbox(trapline, arguments.tasks, arguments.rounds)
        docker_sandbox(trapline, results, arguments.rounds)
        gateway(trapline, results)


main()
