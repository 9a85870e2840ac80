"""Hands an HTTP request to a service's `handle` function."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, unquote

from host_state import Folder, Json, to_json


class Request:
    def __init__(self, sent: Json) -> None:
        path, _, query = sent["target"].partition("?")
        body = sent["body"]
        self.method: str = sent["method"]
        self.path = unquote(path)
        self.query = dict(parse_qsl(query, keep_blank_values=True))
        self.headers: dict[str, str] = sent["headers"]
        self.body: bytes = (
            body.encode() if isinstance(body, str) else base64.b64decode(body["base64"])
        )

    def json(self) -> Json:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the body is not JSON: {error}") from None


class Service:
    def __init__(self, folder: Folder, handler: Json) -> None:
        self.folder = folder
        self.handle: Callable[[Request], Any]
        if "kind" in handler:
            import host_kinds

            self.handle = host_kinds.KINDS[handler["kind"]]
        elif hasattr(script := folder.load(handler["script"]), "handle"):
            self.handle = script.handle
        else:
            raise NameError(f"{handler['script']} must define handle(request)")

    def answer(self, sent: Json) -> Json:
        result = self.result(Request(sent))
        if not isinstance(result, (tuple, list)) or len(result) not in (2, 3):
            raise TypeError(
                "handle must return a status and a body, and may add headers"
            )
        status, body, *rest = result
        kind = "application/octet-stream"
        if isinstance(body, str):
            is_html = body.lstrip()[:14].lower().startswith(("<!doctype html", "<html"))
            kind = f"text/{'html' if is_html else 'plain'}; charset=utf-8"
        elif body is None:
            body = ""
        elif not isinstance(body, (bytes, bytearray)):
            body, kind = to_json(body) + "\n", "application/json"
        if not isinstance(body, str):
            body = {"base64": base64.b64encode(body).decode()}
        own = {
            str(name).lower(): str(it)
            for more in rest
            for name, it in (more or {}).items()
        }
        return {
            "status": int(status),
            "headers": {"content-type": kind, **own},
            "body": body,
        }

    def result(self, request: Request) -> Any:
        """These errors are how plain Python code turns bad input down. Any other is a crash."""
        try:
            with self.folder.entered():
                return self.handle(request)
        except (FileNotFoundError, NotADirectoryError):
            return 404, {"error": "not found"}
        except KeyError as error:
            return 400, {"error": f"missing or unknown: {error}"}
        except (ValueError, TypeError) as error:
            return 400, {"error": str(error)}
