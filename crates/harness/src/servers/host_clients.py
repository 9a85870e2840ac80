"""Speaks to an MCP server that is a program of its own, in each of the three transports.

The server has one session for the whole trial, however often the agent connects.
"""

from __future__ import annotations

import itertools
import json
import queue
import subprocess
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from host_state import Json

VERSION = "2025-06-18"

# How long a server in another container has to come up.
START_SECONDS = 30


class Client:
    def __init__(self) -> None:
        self.ids = itertools.count(1)
        self.waiting: dict[int, queue.SimpleQueue[Json]] = {}
        self.ended: str | None = None
        self.greeting: Json = None

    def send(self, message: Json) -> None:
        raise NotImplementedError

    def greet(self) -> None:
        client = {"name": "gateway", "version": "1"}
        params = {"protocolVersion": VERSION, "capabilities": {}, "clientInfo": client}
        answer = self.request("initialize", params)
        if "result" not in answer:
            raise ConnectionError(f"it refused to initialize: {answer['error']}")
        self.greeting = answer["result"]
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def ending(self) -> str | None:
        return self.ended

    def answer(self, method: str, params: Json) -> Json:
        return (
            {"result": self.greeting}
            if method == "initialize"
            else self.request(method, params)
        )

    def request(self, method: str, params: Json) -> Json:
        number = next(self.ids)
        answers = self.waiting[number] = queue.SimpleQueue()
        if not self.ended:
            self.send(
                {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            )
        answer = None if self.ended and answers.empty() else answers.get()
        del self.waiting[number]
        if answer is None:
            raise ConnectionError(self.ended or "it gave no answer")
        return {key: answer[key] for key in ("result", "error") if key in answer}

    def receive(self, text: str | bytes) -> None:
        try:
            message = json.loads(text)
        except ValueError:
            # Many servers print a banner.
            return
        if not isinstance(message, dict) or not isinstance(
            message.get("id"), (int, str)
        ):
            return
        if "method" in message:
            refusal = {"error": {"code": -32601, "message": "Method not found"}}
            answer: Json = {"result": {}} if message["method"] == "ping" else refusal
            self.send({"jsonrpc": "2.0", "id": message["id"], **answer})
        elif answers := self.waiting.get(message["id"]):
            answers.put(message)

    def listen(self, texts: Iterable[str | bytes], ending: Callable[[], str]) -> None:
        def read() -> None:
            try:
                for text in texts:
                    self.receive(text)
            finally:
                self.ended = ending()
                for answers in list(self.waiting.values()):
                    answers.put(None)

        threading.Thread(target=read, daemon=True).start()


class Stdio(Client):
    def __init__(self, folder: str, words: list[str]) -> None:
        super().__init__()
        pipe = subprocess.PIPE
        process: Any = subprocess.Popen(
            words, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe
        )
        self.process, self.last_words = process, b""
        self.errors = threading.Thread(target=self.read_errors, daemon=True)
        self.errors.start()
        self.listen(self.process.stdout, self.exit)

    def read_errors(self) -> None:
        for line in self.process.stderr:
            self.last_words = line.strip()[:300] or self.last_words

    def exit(self) -> str:
        status = self.process.wait()
        self.errors.join(1)
        said = self.last_words.decode(errors="replace")
        return f"it ended with exit status {status}" + (f": {said}" if said else "")

    def send(self, message: Json) -> None:
        try:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()
        except BrokenPipeError:
            # Its ending says more.
            pass


def events(stream: Iterable[bytes]) -> Iterator[str]:
    """The data of each server-sent event."""
    data: list[str] = []
    for raw in stream:
        line = raw.decode(errors="replace").rstrip("\r\n")
        if line.startswith("data:"):
            data.append(line[5:].lstrip(" "))
        elif not line and data:
            yield "\n".join(data)
            data = []


def post(url: str, message: Json, headers: dict[str, str]) -> Any:
    usual = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    request = urllib.request.Request(
        url, json.dumps(message).encode(), {**usual, **headers}
    )
    try:
        return urllib.request.urlopen(request)
    except urllib.error.HTTPError as error:
        # Frameworks redirect /mcp to /mcp/, and urllib follows no such answer to a POST.
        moved = urllib.parse.urljoin(url, error.headers.get("Location", ""))
        if error.code in (307, 308) and moved.rstrip("/") == url.rstrip("/"):
            request.full_url = moved
            return urllib.request.urlopen(request)
        raise


class Streamable(Client):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url
        self.headers: dict[str, str] = {}

    def send(self, message: Json) -> None:
        if self.greeting:
            self.headers["MCP-Protocol-Version"] = self.greeting.get(
                "protocolVersion", VERSION
            )
        answers = self.waiting.get(message.get("id")) if "method" in message else None
        with post(self.url, message, self.headers) as response:
            if session := response.headers.get("Mcp-Session-Id"):
                self.headers["Mcp-Session-Id"] = session
            is_stream = response.headers.get_content_type() == "text/event-stream"
            for text in events(response) if is_stream else [response.read()]:
                self.receive(text)
                if answers is None or not answers.empty():
                    return
        if answers:
            answers.put(None)


class Sse(Client):
    def __init__(self, url: str) -> None:
        super().__init__()
        request = urllib.request.Request(url, headers={"Accept": "text/event-stream"})
        stream = events(urllib.request.urlopen(request))
        self.url = urllib.parse.urljoin(url, next(stream))
        self.listen(stream, lambda: "its stream of events ended")

    def send(self, message: Json) -> None:
        post(self.url, message, {}).close()


def connect(folder: str, source: Json) -> Client:
    ((kind, value),) = source.items()
    deadline = time.monotonic() + START_SECONDS
    while True:
        try:
            if kind in ("command", "task_command"):
                client: Client = Stdio(folder, value)
            else:
                client = Sse(value) if kind == "sse" else Streamable(value)
            client.greet()
        except urllib.error.URLError as error:
            if isinstance(error, urllib.error.HTTPError) or time.monotonic() > deadline:
                raise ConnectionError(f"{value}: {error}") from None
            time.sleep(0.2)
        else:
            return client
