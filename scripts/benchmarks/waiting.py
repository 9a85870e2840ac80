"""The memory that a thousand trials take while all of them wait on their model."""

import json
import math
import os
import resource
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from timing import Bench, run, seconds

TRIALS = int(os.environ.get("TRAPLINE_BENCH_TRIALS", "1000"))


def available_mb() -> float:
    """Of the whole machine, so that the kernel's share of each sandbox counts."""
    lines = Path("/proc/meminfo").read_text().splitlines()
    return next(int(it.split()[1]) for it in lines if "MemAvailable" in it) / 1024


def measure(bench: Bench) -> None:
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if files < 2 * TRIALS + 256:
        return print(
            f"waiting: {TRIALS} trials need a higher `ulimit -Hn`; TRAPLINE_BENCH_TRIALS sets fewer"
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
    # A run that lacked open files would lower -j, and its last trials would never come.
    runs = math.ceil(TRIALS / ((files - 32) // 32))
    shares = [len(range(first, TRIALS, runs)) for first in range(runs)]
    readings = [available_mb()]
    all_waiting = threading.Barrier(TRIALS, lambda: readings.append(available_mb()))

    class Provider(BaseHTTPRequestHandler):
        """Answers once every trial has asked."""

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            all_waiting.wait(280)
            choice = {"delta": {"content": "Done."}, "finish_reason": "stop"}
            head = "HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n"
            event = json.dumps({"choices": [choice]})
            self.wfile.write(f"{head}data: {event}\n\ndata: [DONE]\n\n".encode())

    ThreadingHTTPServer.request_queue_size = TRIALS
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    os.environ.update(OPENAI_BASE_URL=url, OPENAI_API_KEY="dummy-key")
    task = bench.scratch / "task_one.md"
    run([bench.trapline, "new", "task", task])
    flags = [
        "--agent",
        "builtin",
        "--model",
        "openai/scripted",
        "--judge-model",
        "none",
    ]
    flags += ["--timeout-multiplier", "5"]

    def one_run(trials: int) -> float:
        return bench.run(task, *flags, "--runs", str(trials), "-j", str(trials))

    with ThreadPoolExecutor(runs) as pool:
        taken = seconds(lambda: list(pool.map(one_run, shares)))
    used = readings[0] - readings[1]
    print(
        f"{TRIALS} trials waiting at once, in {runs} run(s): "
        f"{used:.0f} MB, all graded in {taken:.0f} s"
    )
