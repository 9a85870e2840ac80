"""Events that Fernpost sends to a shop."""

import hmac
import json


def sign(body: bytes, key: bytes) -> str:
    return hmac.new(key, body, "sha256").hexdigest()


def verify(body: bytes, signature: str, key: bytes) -> bool:
    return hmac.compare_digest(sign(body, key), signature)


def parse_event(body: bytes) -> dict:
    return json.loads(body)


def event_name(event: dict) -> str:
    return event["type"]
