"""What the gateway adds to a streamed reply, and the memory that many streams take."""

import json
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import ClassVar

from timing import Bench, run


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


def measure(bench: Bench) -> None:
    trapline, scratch = bench.trapline, str(bench.scratch)
    ThreadingHTTPServer.request_queue_size = 256
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    os.environ.update(OPENAI_BASE_URL=url, OPENAI_API_KEY="dummy-key")
    client = os.path.join(os.path.dirname(__file__), "stream.py")
    task = os.path.join(scratch, "task_one.md")
    run([trapline, "new", "task", task])

    def through_gateway(mode: str) -> tuple[float, float]:
        folder = os.path.join(scratch, mode)
        agent = ["--agent-command", f"python3 /opt/client.py {mode} > /tmp/ms"]
        flags = ["--mount", f"{client}:/opt/client.py", "--model", "openai/scripted"]
        memory = run([trapline, "run", task, "--run-dir", folder, *agent, *flags])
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
