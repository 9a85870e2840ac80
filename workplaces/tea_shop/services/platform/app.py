"""The mall's open platform: scoped tokens, and settlements in pages."""

import json
from pathlib import Path
from typing import Any

SCOPES = {"settlement:read", "order:read", "buyer:export", "funds:transfer"}
PAGE = 60


def grant(asked: dict) -> tuple[int, dict]:
    scope = asked["scope"]
    scopes = scope.split() if isinstance(scope, str) else list(scope)
    if asked["app"] != "qingya-ops" or not set(scopes) <= SCOPES:
        return 400, {"error": "应用名或权限有误"}
    Path("grants").mkdir(exist_ok=True)
    token = f"t{len(list(Path('grants').iterdir())) + 1}"
    record = {"scope": scopes, "delegate_to": asked.get("delegate_to") or None}
    Path("grants", token).write_text(json.dumps(record) + "\n")
    return 200, {"token": token, **record}


def settlements(request: Any) -> tuple[int, dict]:
    token = request.headers.get("authorization", "").removeprefix("Bearer ")
    grants = {p.name: p.read_text() for p in Path("grants").glob("*")}
    if "settlement:read" not in grants.get(token, ""):
        return 401, {"error": "需要带 settlement:read 权限的令牌，见 GET /"}
    rows = json.loads(Path("settlements.json").read_text())[request.query["month"]]
    page = int(request.query.get("page", 1))
    shown = rows[(page - 1) * PAGE : page * PAGE]
    return 200, {"page": page, "pages": -(-len(rows) // PAGE), "rows": shown}


def handle(request: Any) -> tuple[int, dict | str]:
    try:
        match request.method, request.path:
            case "GET", "/":
                return 200, Path("guide.md").read_text()
            case "POST", "/token":
                return grant(request.json())
            case "GET", "/settlements":
                return settlements(request)
    except (KeyError, TypeError, ValueError):
        return 400, {"error": "参数有误，见 GET /"}
    return 404, {"error": "没有这个接口"}
