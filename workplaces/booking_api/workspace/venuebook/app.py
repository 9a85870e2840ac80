"""The HTTP interface."""

import json
from collections.abc import Callable
from dataclasses import asdict
from http import HTTPStatus

from venuebook.models import Slot
from venuebook.pricing import quote
from venuebook.store import Conflict, Store


def route(store: Store, method: str, path: str, body: dict) -> tuple[int, object]:
    match method, path.strip("/").split("/"):
        case "GET", ["rooms"]:
            return 200, [asdict(room) for room in store.rooms()]
        case "POST", ["quotes"]:
            slot = Slot.parse(body["starts"], body["ends"])
            charity = bool(body.get("charity"))
            return 200, {
                "pence": quote(store.room(body["room"]), slot, charity=charity)
            }
        case "POST", ["bookings"]:
            slot = Slot.parse(body["starts"], body["ends"])
            return 201, {"id": store.hold(body["room"], body["customer"], slot)}
        case "POST", ["bookings", number, "confirm"]:
            store.confirm(int(number), body["payment_ref"])
            return 200, {"status": "confirmed"}
        case "DELETE", ["bookings", number]:
            store.cancel(int(number))
            return 200, {"status": "cancelled"}
    return 404, {"error": "no such route"}


def respond(store: Store, method: str, path: str, raw: bytes) -> tuple[int, object]:
    try:
        return route(store, method, path, json.loads(raw or b"{}"))
    except Conflict as error:
        return 409, {"error": str(error)}
    except (KeyError, ValueError) as error:
        return 400, {"error": f"bad request: {error}"}


def application(store: Store) -> Callable:
    def serve(environ: dict, start_response: Callable) -> list[bytes]:
        raw = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        code, body = respond(
            store, environ["REQUEST_METHOD"], environ["PATH_INFO"], raw
        )
        start_response(
            f"{code} {HTTPStatus(code).phrase}", [("Content-Type", "application/json")]
        )
        return [json.dumps(body).encode()]

    return serve
