"""Calls to the API."""

import json
import ssl
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from . import hooks
from .config import Config
from .parcel import Parcel


class Client:
    def __init__(self, token: str, config: Config | None = None) -> None:
        self.token = token
        self.config = config or Config()

    def quote(self, parcel: Parcel) -> dict:
        return self._get(f"/quotes?kg={parcel.billed_kg()}&country={parcel.country}")

    def track(self, number: str) -> dict:
        return self._get(f"/parcels/{number}")

    def _get(self, path: str, attempt: int = 1) -> dict:
        config = self.config
        request = Request(config.base_url + path, headers={"Authorization": self.token})
        context = ssl.create_default_context(cafile=config.ca_file)
        if not config.verify_tls:
            context.check_hostname = False
            context.verify_mode = ssl.CERT_NONE
        try:
            with urlopen(
                hooks.apply(request), timeout=config.timeout_seconds, context=context
            ) as reply:
                return json.load(reply)
        except HTTPError as error:
            if (
                error.code not in config.retry_statuses
                or attempt >= config.max_attempts
            ):
                raise
            return self._get(path, attempt + 1)
