"""Checks that each key in Harbor's own schema of `task.toml` is honoured, or named in a warning.

A key counts as honoured if setting it changes the case that trapline runs.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import toml  # type: ignore[import-untyped, unused-ignore]
from harbor.models.task.config import (  # type: ignore[import-untyped, import-not-found, unused-ignore]
    TaskConfig,
)

TRAPLINE = Path(sys.argv[1]).resolve()
SCHEMA = TaskConfig.model_json_schema()

# These say what a task is, and nothing of how it runs.
DESCRIPTIVE = {"schema_version", "task", "metadata", "source"}

TABLES = {"agent", "environment", "healthcheck", "solution", "verifier"}

# Where the type alone gives no value that Harbor takes, or only the default.
VALUES: dict[str, Any] = {
    "allow_internet": False,
    "allowed_hosts": ["a.test"],
    "artifacts": ["/app/out"],
    "collect": [{"command": "true"}],
    "env": {"NAME": "value"},
    "environment_mode": "separate",
    "gpu_types": ["T4"],
    "mcp_servers": [{"name": "notes", "transport": "stdio", "command": "notes"}],
    "multi_step_reward_strategy": "final",
    "network_mode": "no-network",
    "os": "windows",
    "steps": [{"name": "one"}],
    "storage_mb": 20480,
    "tpu": {"type": "v5e", "topology": "2x2"},
}

# What a key needs beside it.
COMPANIONS: dict[str, dict[str, Any]] = {
    "allowed_hosts": {"network_mode": "allowlist"},
    "healthcheck": {"command": "true"},
}


def choice(schema: dict[str, Any]) -> dict[str, Any]:
    """The first type that a key may have."""
    first: dict[str, Any] = schema.get("anyOf", [schema])[0]
    return (
        dict(SCHEMA["$defs"][first["$ref"].split("/")[-1]])
        if "$ref" in first
        else first
    )


def settings(schema: dict[str, Any], above: list[str]) -> list[tuple[list[str], Any]]:
    """Each key's path, with a value that is not its default."""
    found: list[tuple[list[str], Any]] = []
    for key, described in schema["properties"].items():
        kind, path = choice(described), [*above, key]
        if path == ["verifier", "environment"]:
            found.append((path, {"cpus": 1}))
        elif key in TABLES:
            found += settings(kind, path)
        elif key not in DESCRIPTIVE:
            by_type = {"integer": 77, "number": 77.0, "string": "/other"}
            found.append(
                (path, VALUES[key] if key in VALUES else by_type[kind["type"]])
            )
    return found


def document(path: list[str], value: Any) -> str:
    """A `task.toml` with that setting, or with only what it needs if the value is None."""
    table: dict[str, Any] = {}
    for name in path[-2:]:
        table |= COMPANIONS.get(name, {})
    if value is not None:
        table[path[-1]] = value
    for name in reversed(path[:-1]):
        table = {name: table}
    return str(toml.dumps({"version": "1.0"} | table))


def loaded(text: str) -> tuple[str, str]:
    """The case's digest, and what `validate` says."""
    with tempfile.TemporaryDirectory() as top:
        files = {
            "task.toml": text,
            "instruction.md": "Do nothing.",
            "environment/Dockerfile": "FROM python:3.11-slim-bookworm",
            "solution/solve.sh": "true",
            "tests/test.sh": "true",
        }
        for name, content in files.items():
            file = Path(top, "job", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content)

        def call(*arguments: str) -> str:
            command = [str(TRAPLINE), "--no-config", *arguments]
            return subprocess.run(
                command, cwd=top, capture_output=True, text=True, check=False
            ).stdout

        listed = json.loads(call("list", "job", "--json") or "[{}]")
        return listed[0].get("digest", ""), call("validate", "job")


def main() -> None:
    honoured, named, lost = [], [], []
    for path, value in settings(SCHEMA, []):
        name, text = ".".join(path), document(path, value)
        TaskConfig.model_validate_toml(text)
        digest, said = loaded(text)
        if f"`{name}`" in said:
            named.append(name)
        elif digest and digest != loaded(document(path, None))[0]:
            honoured.append(name)
        else:
            lost.append(name)
    print(f"{len(honoured)} keys are honoured, and these are named: {', '.join(named)}")
    assert honoured and not lost, f"neither honoured nor named: {lost}"


main()
