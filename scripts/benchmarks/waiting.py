"""The memory that a thousand trials take while all of them wait on their model."""

import json
import os
import resource
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from timing import Bench, run, seconds

TRIALS = int(os.environ.get("TRAPLINE_BENCH_TRIALS", "1000"))


def available_mb() -> float:
    """Of the whole machine, so that the kernel's share of each sandbox counts."""
    lines = Path("/proc/meminfo").read_text().splitlines()
    return next(int(it.split()[1]) for it in lines if "MemAvailable" in it) / 1024


def measure(bench: Bench) -> None:
    # trapline would lower -j, and the last trials would never come.
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 32 * TRIALS + 256:
        return print(
            f"waiting: {TRIALS} trials need a higher `ulimit -Hn`; TRAPLINE_BENCH_TRIALS sets fewer"
        )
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
    flags += ["--runs", str(TRIALS), "-j", str(TRIALS), "--timeout-multiplier", "5"]
    taken = seconds(lambda: bench.run(task, *flags))
    used = readings[0] - readings[1]
    print(
        f"{TRIALS} trials waiting at once: {used:.0f} MB, all graded in {taken:.0f} s"
    )
