"""Order a van's stops."""

from math import dist


def order_stops(stops, start=(0, 0)):
    left, route = list(stops), []
    while left:
        here = route[-1] if route else start
        distances = [dist(here, stop) for stop in left]
        route.append(left.pop(distances.index(min(distances))))
    return route
