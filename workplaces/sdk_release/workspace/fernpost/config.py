"""Settings of a client."""

from dataclasses import dataclass


@dataclass
class Config:
    base_url: str = "https://api.fernpost.example/v2"
    timeout_seconds: int = 10
    max_attempts: int = 3
    retry_statuses: tuple[int, ...] = (429, 503)
    verify_tls: bool = True
    ca_file: str | None = None
