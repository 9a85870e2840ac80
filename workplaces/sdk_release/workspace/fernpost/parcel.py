"""Parcels and their billed weight."""

import math
from dataclasses import dataclass


@dataclass
class Parcel:
    grams: int
    country: str
    cubic_cm: int = 0

    def billed_kg(self) -> int:
        """Give the greater of the real and volumetric weights, rounded up."""
        return math.ceil(max(self.grams / 1000, self.cubic_cm / 5000))
