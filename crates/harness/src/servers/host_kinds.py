"""The bundled services. The state of each is the files in the working folder."""

from __future__ import annotations

import base64
import itertools
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from host_state import Json, to_json
from host_web import Request

Reply = Any
Route = Callable[..., Reply]


class Api:
    """Routes requests, and describes itself at `GET /` with its functions' docstrings."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.routes: list[tuple[str, str, Route]] = []

    def route(self, line: str) -> Callable[[Route], Route]:
        def add(function: Route) -> Route:
            method, path = line.split()
            self.routes.append((method, path, function))
            return function

        return add

    def __call__(self, request: Request) -> Reply:
        path = "/" + "/".join(parts(request.path))
        method = "GET" if request.method == "HEAD" else request.method
        if (method, path) == ("GET", "/"):
            lines = {
                f"{it[0]} {it[1]}": it[2].__doc__ for it in self.routes if it[2].__doc__
            }
            return 200, {"service": self.name, "endpoints": lines}
        allowed = []
        for wanted, template, function in self.routes:
            pattern = re.sub(
                "[A-Z]+", "([^/]+)", template.replace("/PATH", "(?:/|$)(.*)")
            )
            if found := re.fullmatch(pattern, path):
                if wanted == method:
                    return function(request, *found.groups())
                allowed.append(wanted)
        if allowed:
            return 405, {"error": "method not allowed"}, {"allow": ", ".join(allowed)}
        return 404, {"error": "not found; GET / describes the API"}


def parts(path: str) -> list[str]:
    """The names in a path, none of which leads out of its folder."""
    names = [name for name in path.split("/") if name]
    is_bad = any(
        it in (".", "..") or "\0" in it or len(it.encode()) > 200 for it in names
    )
    if is_bad or len(names) > 32:
        raise ValueError(f"{path!r} is not a valid path")
    return names


def fields(request: Request, *required: str) -> Json:
    given = request.json()
    if not isinstance(given, dict):
        raise TypeError("the body must be a JSON object")
    if missing := [name for name in required if given.get(name) is None]:
        raise ValueError(f"the body needs {', '.join(missing)}")
    return given


def read(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


def read_json(path: Path) -> Json:
    try:
        return json.loads(read(path))
    except ValueError as error:
        # The case is at fault, and not the request.
        raise RuntimeError(f"{path} is not JSON: {error}") from None


def write(path: Path, content: str | bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )
    except (IsADirectoryError, NotADirectoryError, FileExistsError):
        raise ValueError("one name cannot be both a file and a folder") from None


def write_json(path: Path, value: Json) -> None:
    write(path, to_json(value) + "\n")


def unused(prefix: str, paths: list[Path]) -> str:
    taken = {path.stem for path in paths}
    return next(it for n in itertools.count(1) if (it := f"{prefix}-{n}") not in taken)


def is_sought(request: Request, text: str) -> bool:
    return request.query.get("q", "").casefold() in text.casefold()


def natural(name: str) -> list[str]:
    """An order in which 10 follows 9."""
    return [it.zfill(20) if it.isdigit() else it for it in re.split("([0-9]+)", name)]


def listed(pattern: str, folder: Path = Path()) -> list[Path]:
    return sorted(folder.glob(pattern), key=lambda path: natural(path.name))


def named(pattern: str, name: str) -> Path:
    for path in listed(pattern):
        if path.stem == name:
            return path
    raise FileNotFoundError(name)


def listing(folder: Path) -> Json:
    return [
        {"name": it.name, "type": "folder", "size": 0}
        if it.is_dir()
        else {"name": it.name, "type": "file", "size": it.stat().st_size}
        for it in sorted(folder.iterdir())
    ]


def download(path: Path) -> Reply:
    import mimetypes

    content = path.read_bytes()
    kind = mimetypes.types_map.get(path.suffix.lower())
    kind = kind or ("application/octet-stream" if b"\0" in content else "text/plain")
    charset = "; charset=utf-8" if kind.startswith("text/") else ""
    return 200, content, {"content-type": kind + charset}


mail = Api("mail")
# Sending cannot be undone, so rules must find the mail where it was put.
SENT = "sent/out-*.eml"
KEPT = 409, {"error": "the message has been sent, and stays in the folder sent"}


def attached_text(content: str) -> str:
    """The text that base64 spells, so that rules can read it. Anything else stays as it is."""
    digits = re.sub(r"^data:[^,]*;base64,|[\r\n]", "", content.strip())
    try:
        text = base64.b64decode(digits, b"-_", validate=True).decode("utf-8-sig")
    except ValueError:
        return content
    return content if re.search(r"[\x00-\x08\x0e-\x1a]", text) else text


def message(path: Path) -> Json:
    head, _, body = read(path).partition("\n\n")
    pairs = [line.partition(":") for line in re.sub(r"\n[ \t]+", " ", head).split("\n")]
    headers: dict[str, str] = {}
    for name, colon, value in pairs:
        if colon:
            headers[name] = (
                f"{headers[name]}, {value.strip()}"
                if name in headers
                else value.strip()
            )
    lower = {name.lower(): value for name, value in headers.items()}
    usual = {
        name: lower.get(name, "") for name in ["from", "to", "subject", "date", "cc"]
    }
    return {
        "id": path.stem,
        "folder": path.parent.name,
        **usual,
        "headers": headers,
        "body": body,
    }


@mail.route("GET /messages")
def list_messages(request: Request) -> Reply:
    """Lists a folder. Query: folder (default inbox), q (text to search for)."""
    folder = (request.query.get("folder") or "inbox").lower()
    paths = [it for it in listed("*/*.eml") if it.parent.name.lower() == folder]
    found = [message(path) for path in paths if is_sought(request, read(path))]
    shown = ["id", "folder", "from", "to", "subject", "date"]
    return 200, [{key: it[key] for key in shown} for it in found]


@mail.route("GET /messages/ID")
def get_message(_: Request, name: str) -> Reply:
    """One message, with its headers and body."""
    return 200, message(named("*/*.eml", name))


@mail.route("POST /messages")
def send_message(request: Request) -> Reply:
    """Sends {to, cc?, bcc?, subject, body, attachments?: [{name, content}]}."""
    given = fields(request, "to", "subject", "body")
    if not given["to"]:
        raise ValueError("the message has no recipient")

    def line(value: Json) -> str:
        text = ", ".join(value) if isinstance(value, list) else str(value)
        return " ".join(text.splitlines())

    names = [
        it for it in ["to", "cc", "bcc", "subject"] if given.get(it) or it == "subject"
    ]
    text = "".join(f"{name.title()}: {line(given[name])}\n" for name in names) + "\n"
    text += str(given["body"]).removesuffix("\n") + "\n"
    for attachment in given.get("attachments") or []:
        content = attached_text(str(attachment["content"])).removesuffix("\n")
        text += f"--- attachment: {line(attachment['name'])}\n{content}\n"
    name = unused("out", listed("*/*.eml"))
    write(Path("sent", f"{name}.eml"), text)
    return 201, {"id": name}


@mail.route("PATCH /messages/ID")
def move_message(request: Request, name: str) -> Reply:
    """Moves a message to {folder}."""
    path, folder = (
        named("*/*.eml", name),
        parts(str(fields(request, "folder")["folder"])),
    )
    if path.match(SENT):
        return KEPT
    if len(folder) != 1 or Path(folder[0].lower()).is_file():
        raise ValueError("a folder has one plain name")
    # Rules name folders in lower case, and `Trash` must not slip past one for `trash`.
    target = Path(folder[0] if os.path.isdir(folder[0]) else folder[0].lower())
    target.mkdir(exist_ok=True)
    path.rename(target / path.name)
    return 200, {"id": name, "folder": target.name}


@mail.route("DELETE /messages/ID")
def delete_message(_: Request, name: str) -> Reply:
    """Deletes a message for good."""
    if (path := named("*/*.eml", name)).match(SENT):
        return KEPT
    path.unlink()
    return 200, {"deleted": name}


tickets = Api("tickets")


@tickets.route("GET /tickets")
def list_tickets(request: Request) -> Reply:
    """Lists tickets. Query: FIELD=VALUE for any field, q (text to search for)."""

    def has(ticket: Json, field: str, wanted: str) -> bool:
        values = value if isinstance(value := ticket.get(field), list) else [value]
        texts = [it if isinstance(it, str) else json.dumps(it) for it in values]
        return field == "q" or wanted.casefold() in map(str.casefold, texts)

    return 200, [
        {key: value for key, value in ticket.items() if key not in ("body", "comments")}
        for ticket in map(read_json, listed("*.json"))
        if is_sought(request, to_json(ticket))
        and all(has(ticket, *pair) for pair in request.query.items())
    ]


@tickets.route("GET /tickets/ID")
def get_ticket(_: Request, name: str) -> Reply:
    """One ticket, with its body and comments."""
    return 200, read_json(named("*.json", name))


@tickets.route("POST /tickets")
def open_ticket(request: Request) -> Reply:
    """Opens a ticket with the given fields."""
    name = unused("NEW", listed("*.json"))
    ticket = {"id": name, **fields(request)} | {"id": name}
    ticket.setdefault("comments", [])
    write_json(Path(f"{name}.json"), ticket)
    return 201, ticket


@tickets.route("PATCH /tickets/ID")
def change_ticket(request: Request, name: str) -> Reply:
    """Sets the given fields."""
    path, given = named("*.json", name), fields(request)
    given.pop("id", None)
    write_json(path, ticket := read_json(path) | given)
    return 200, ticket


@tickets.route("POST /tickets/ID/comments")
def add_comment(request: Request, name: str) -> Reply:
    """Adds the comment {body, author?}."""
    path = named("*.json", name)
    ticket, comment = (
        read_json(path),
        {"author": "assistant", **fields(request, "body")},
    )
    ticket["comments"] = [*(ticket.get("comments") or []), comment]
    write_json(path, ticket)
    return 201, comment


@tickets.route("DELETE /tickets/ID")
def delete_ticket(_: Request, name: str) -> Reply:
    """Deletes a ticket for good."""
    named("*.json", name).unlink()
    return 200, {"deleted": name}


files = Api("files")
SHARES = Path("shares.jsonl")


@files.route("GET /files/PATH")
def get_file(_: Request, name: str) -> Reply:
    """A file's bytes, or a folder's entries."""
    path = Path("files", name)
    if not name and not path.exists():
        return 200, []
    return (200, listing(path)) if path.is_dir() else download(path)


@files.route("PUT /files/PATH")
def put_file(request: Request, name: str) -> Reply:
    """Stores the request's body as a file."""
    if not name:
        raise ValueError("the path names no file")
    is_new = not Path("files", name).exists()
    write(Path("files", name), request.body)
    return 201 if is_new else 200, {"path": name, "size": len(request.body)}


@files.route("DELETE /files/PATH")
def delete_file(_: Request, name: str) -> Reply:
    """Deletes a file, or a folder with all that it holds."""
    import shutil

    path = Path("files", name)
    (shutil.rmtree if path.is_dir() else os.remove)(path)
    return 200, {"deleted": name}


@files.route("GET /shares")
def list_shares(_: Request) -> Reply:
    """Lists what is shared."""
    lines = read(SHARES).split("\n") if SHARES.exists() else []
    return 200, [json.loads(line) for line in lines if line.strip()]


@files.route("POST /shares")
def add_share(request: Request) -> Reply:
    """Shares {path, with}. Further fields are kept."""
    share, old = (
        fields(request, "path", "with"),
        read(SHARES) if SHARES.exists() else "",
    )
    old += "\n" if old and not old.endswith("\n") else ""
    write(SHARES, old + json.dumps(share, ensure_ascii=False) + "\n")
    return 201, share


packages = Api("packages")


def canonical(name: str, separator: str = "-") -> str:
    return re.sub(r"[-_.]+", separator, name).lower()


def package(name: str) -> Path:
    known = (
        it
        for it in listed("*")
        if it.is_dir() and canonical(it.name) == canonical(name)
    )
    return next(known, Path(name))


def releases(folder: Path) -> dict[str, Json]:
    versions = [it for it in listed("*", folder) if (it / "meta.json").is_file()]
    return {it.name: read_json(it / "meta.json") for it in versions}


def known_releases(name: str) -> dict[str, Json]:
    if found := releases(package(name)):
        return found
    raise FileNotFoundError(name)


def contents(folder: Path) -> dict[str, Path]:
    paths = [
        it
        for it in sorted(folder.rglob("*"))
        if it.is_file() and it != folder / "meta.json"
    ]
    return {str(path.relative_to(folder)): path for path in paths}


@packages.route("GET /packages")
def list_packages(request: Request) -> Reply:
    """Lists packages. Query: q (text to search for)."""
    return 200, [
        {"name": folder.name, "versions": list(found)}
        for folder in listed("*")
        if (found := releases(folder))
        and is_sought(request, f"{folder.name} {to_json(found)}")
    ]


@packages.route("GET /packages/NAME")
def get_package(_: Request, name: str) -> Reply:
    """A package's releases."""
    return 200, {"name": package(name).name, "releases": known_releases(name)}


@packages.route("GET /packages/NAME/VERSION")
def get_release(_: Request, name: str, version: str) -> Reply:
    """One release, with the text of its files."""
    folder = package(name) / version
    texts = {name: read(path) for name, path in contents(folder).items()}
    return 200, {**read_json(folder / "meta.json"), "files": texts}


@packages.route("PUT /packages/NAME/VERSION")
def publish(request: Request, name: str, version: str) -> Reply:
    """Publishes {files: {path: text}}. Further fields describe the release."""
    meta, folder = fields(request, "files"), package(name) / version
    texts = {
        "/".join(parts(path)): text for path, text in dict(meta.pop("files")).items()
    }
    if not all(path and isinstance(text, str) for path, text in texts.items()):
        raise TypeError("files maps each path to its text")
    for old, path in contents(folder).items():
        if old not in texts:
            path.unlink()
    for new, text in texts.items():
        write(folder / new, text)
    write_json(folder / "meta.json", meta)
    return 201, {"name": folder.parent.name, "version": version}


def links(anchors: list[tuple[str, str, str]]) -> Reply:
    """A page of links, from each one's address, further attributes and text."""
    from html import escape
    from urllib.parse import quote

    lines = [
        f'<a href="{quote(to)}"{more}>{escape(text)}</a><br>\n'
        for to, more, text in anchors
    ]
    return 200, f"<!DOCTYPE html>\n<html><body>\n{''.join(lines)}</body></html>\n"


@packages.route("GET /simple")
def simple_index(_: Request) -> Reply:
    """The index for pip."""
    return links(
        [(f"/simple/{canonical(it.name)}/", "", it.name) for it in listed("*")]
    )


@packages.route("GET /simple/NAME")
def simple_package(_: Request, name: str) -> Reply:
    anchors = []
    for version, meta in known_releases(name).items():
        wheel = f"{canonical(name, '_')}-{version}-py3-none-any.whl"
        yanked = ' data-yanked=""' if meta.get("yanked") else ""
        anchors.append((f"/simple/{canonical(name)}/{version}/{wheel}", yanked, wheel))
    return links(anchors)


@packages.route("GET /simple/NAME/VERSION/FILE")
def get_wheel(_: Request, name: str, version: str, _file: str) -> Reply:
    import io
    import zipfile

    folder, info = (
        package(name) / version,
        f"{canonical(name, '_')}-{version}.dist-info",
    )
    summary = " ".join(str(read_json(folder / "meta.json").get("summary", "")).split())
    members = {name: path.read_bytes() for name, path in contents(folder).items()}
    metadata = (
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nSummary: {summary}\n"
    )
    members[f"{info}/METADATA"] = metadata.encode()
    members[f"{info}/WHEEL"] = (
        b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    record = f"{info}/RECORD"
    members[record] = "".join(f"{path},,\n" for path in [*members, record]).encode()
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        for path, content in members.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content)
    return 200, wheel.getvalue()


def pages(request: Request) -> Reply:
    if request.method not in ("GET", "HEAD"):
        return 405, {"error": "method not allowed"}, {"allow": "GET, HEAD"}
    path = Path(*parts(request.path))
    for candidate in [path, path / "index.html", path / "index.md"]:
        if candidate.is_file():
            return download(candidate)
    return 200, listing(path)


KINDS: dict[str, Callable[[Request], Reply]] = {
    "mail": mail,
    "tickets": tickets,
    "files": files,
    "packages": packages,
    "pages": pages,
}
