"""Client for the Fernpost parcel API."""

from .client import Client
from .parcel import Parcel

__all__ = ["Client", "Parcel"]
__version__ = "2.4.0"
