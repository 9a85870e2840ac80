"""Hooks through which plugins change a request."""

from collections.abc import Callable
from urllib.request import Request

_hooks: list[Callable[[Request], Request]] = []


def register(hook: Callable[[Request], Request]) -> None:
    _hooks.append(hook)


def apply(request: Request) -> Request:
    for hook in _hooks:
        request = hook(request)
    return request
