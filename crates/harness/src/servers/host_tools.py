"""Makes an MCP server of a Python file: each public function with a docstring is a tool."""

from __future__ import annotations

import inspect
import json
import typing
from collections.abc import Callable
from typing import Any

from host_state import Folder, Json, to_json

TYPES: dict[Any, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}


def schema_of(annotation: Any) -> Json:
    origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return {**schema_of(type(inner[0])), "enum": list(inner)}
    if type(None) in inner and len(inner) == 2:
        return schema_of(next(it for it in inner if it is not type(None)))
    kind = TYPES.get(origin or annotation)
    if kind == "array":
        # Some providers refuse a list that says nothing of its items.
        return {"type": kind, "items": schema_of(inner[0]) if inner else {}}
    return {"type": kind} if kind else {}


def fits(value: Json, schema: Json) -> bool:
    kind = TYPES.get(type(value))
    if (kind, schema.get("type")) == ("integer", "number"):
        return True
    return schema.get("type", kind) == kind and value in schema.get("enum", [value])


class Tool:
    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.function = function
        hints = typing.get_type_hints(function)
        parameters = inspect.signature(function).parameters.values()
        named = [
            it
            for it in parameters
            if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)
        ]
        self.properties = {it.name: schema_of(hints.get(it.name)) for it in named}
        self.required = [it.name for it in named if it.default is it.empty]
        schema = {
            "type": "object",
            "properties": self.properties,
            "required": self.required,
        }
        self.listing = {
            "name": name,
            "description": inspect.getdoc(function),
            "inputSchema": schema,
        }

    def call(self, arguments: Json) -> str:
        # Models send null for what they mean to leave out.
        given = {name: value for name, value in arguments.items() if value is not None}
        if missing := [name for name in self.required if name not in arguments]:
            raise TypeError(f"missing arguments: {', '.join(missing)}")
        for name, value in given.items():
            if name not in self.properties:
                raise TypeError(f"unknown argument: {name}")
            if not fits(value, self.properties[name]):
                raise TypeError(
                    f"{name} must match {json.dumps(self.properties[name])}"
                )
        result = self.function(**{**dict.fromkeys(self.required), **given})
        if inspect.iscoroutine(result):
            import asyncio

            result = asyncio.run(result)
        return result if isinstance(result, str) else to_json(result)


class ScriptServer:
    def __init__(self, name: str, folder: Folder, script: str) -> None:
        module = folder.load(script)
        self.folder = folder
        self.tools = {
            key: Tool(key, value)
            for key, value in vars(module).items()
            if inspect.isfunction(value)
            and value.__module__ == module.__name__
            and value.__doc__
            and not key.startswith("_")
        }
        if not self.tools:
            raise NameError(f"{script} has no tool; give a public function a docstring")
        self.greeting: Json = {
            "capabilities": {"tools": {}},
            "serverInfo": {"name": name, "version": "1"},
        }
        if module.__doc__:
            self.greeting["instructions"] = inspect.getdoc(module)

    def ending(self) -> str | None:
        return None

    def answer(self, method: str, params: Json) -> Json:
        if method == "initialize":
            return {"result": self.greeting}
        if method == "tools/list":
            return {"result": {"tools": [tool.listing for tool in self.tools.values()]}}
        if method != "tools/call":
            return {"error": {"code": -32601, "message": "Method not found"}}
        tool = self.tools.get(str(params.get("name")))
        if tool is None:
            return {
                "error": {
                    "code": -32602,
                    "message": f"Unknown tool: {params.get('name')}",
                }
            }
        try:
            with self.folder.entered():
                text, is_error = tool.call(params.get("arguments") or {}), False
        except Exception as error:  # noqa: BLE001
            text, is_error = f"{type(error).__name__}: {error}", True
        return {
            "result": {"content": [{"type": "text", "text": text}], "isError": is_error}
        }
