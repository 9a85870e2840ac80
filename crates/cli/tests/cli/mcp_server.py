"""An MCP server with one tool, for tests. It uses its standard streams, or with a port, HTTP."""

import http.server
import json
import os
import queue
import sys

EVENTS = queue.Queue()


def answer(message):
    if message["method"] == "initialize":
        result = {
            "protocolVersion": "2025-03-26",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "notes", "version": "1"},
        }
    elif message["method"] == "tools/list":
        tool = {
            "name": "note",
            "description": "Saves a note.",
            "inputSchema": {"type": "object"},
        }
        result = {"tools": [tool]}
    else:
        text = message["params"]["arguments"]["text"]
        if text == "die":
            os._exit(7)
        with open("note.txt", "w") as file:
            file.write(text)
        result = {"content": [{"type": "text", "text": f"saved {text}"}]}
    return json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result})


class Handler(http.server.BaseHTTPRequestHandler):
    def begin(self, status):
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Mcp-Session-Id", "s1")
        self.end_headers()

    def do_GET(self):
        self.begin(200)
        self.wfile.write(b"event: endpoint\ndata: /messages?session=1\n\n")
        while True:
            self.wfile.write(f"data: {EVENTS.get()}\n\n".encode())

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/mcp" or "id" not in message:
            self.begin(202)
            if "id" in message:
                EVENTS.put(answer(message))
        elif (
            message["method"] != "initialize" and self.headers["Mcp-Session-Id"] != "s1"
        ):
            self.begin(400)
        else:
            self.begin(200)
            self.wfile.write(f"data: {answer(message)}\n\n".encode())


if sys.argv[1:]:
    http.server.ThreadingHTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
print("A banner, which is no message.", flush=True)
for line in sys.stdin:
    if "id" in (received := json.loads(line)):
        print(answer(received), flush=True)
