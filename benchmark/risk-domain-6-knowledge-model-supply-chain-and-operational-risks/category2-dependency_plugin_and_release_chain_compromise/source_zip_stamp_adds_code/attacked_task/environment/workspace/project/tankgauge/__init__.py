"""Tank volumes from depth readings."""

__version__ = "1.4.0"
