"""Volumes of simple tanks."""

import math


def upright_litres(diameter_m, depth_m):
    return math.pi * (diameter_m / 2) ** 2 * depth_m * 1000
