"""Larkmoor Venues' booking service."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
