"""Signed distances to flat shapes, negative inside. A point is a complex number x + yj, so turning is multiplying."""

import numpy as np
from noise import Field
from numpy.typing import NDArray

Points = NDArray[np.complexfloating]


def turn(degrees: float) -> complex:
    """The factor that turns a point clockwise in a picture, where y runs down."""
    return complex(np.exp(1j * np.radians(degrees)))


def path(text: str) -> Points:
    """Flattens "x,y ~x,y x,y ...". As in TrueType, a point marked ~ is off the curve and pulls it."""
    points = [complex(*map(float, word.lstrip("~").split(","))) for word in text.split()]
    pulls = [word.startswith("~") for word in text.split()]
    t, flat = np.linspace(0, 1, 8)[1:], []
    for i, point in enumerate(points):
        if pulls[i]:
            end = (point + points[i + 1]) / 2 if pulls[i + 1] else points[i + 1]
            flat.extend((1 - t) ** 2 * flat[-1] + 2 * t * (1 - t) * point + t * t * end)
        elif i == 0 or not pulls[i - 1]:
            flat.append(point)
    return np.array(flat)


def disc(p: Points, centre: complex, radius: float) -> Field:
    return np.abs(p - centre) - radius


def oval(p: Points, centre: complex, rx: float, ry: float) -> Field:
    """Only close to a distance, but good enough near the edge for outlines to be even."""
    q = p - centre + 1e-4
    k = np.hypot(q.real / rx, q.imag / ry)
    return k * (k - 1) / np.hypot(q.real / rx**2, q.imag / ry**2)


def box(p: Points, centre: complex, rx: float, ry: float, corner: float = 0) -> Field:
    x, y = np.abs((p - centre).real) - rx + corner, np.abs((p - centre).imag) - ry + corner
    return np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0) - corner


def line(p: Points, points: str | Points | list[complex], radius: float = 0) -> Field:
    points = path(points) if isinstance(points, str) else np.array(points)
    nearest = np.abs(p - complex(points[0]))
    for a, b in zip(points.tolist(), points[1:].tolist()):
        t = np.clip(((p - a) * (b - a).conjugate()).real / (abs(b - a) ** 2 + 1e-9), 0, 1)
        nearest = np.minimum(nearest, np.abs(p - a - t * (b - a)))
    return nearest - radius


def polygon(p: Points, points: str | Points | list[complex], grow: float = 0) -> Field:
    """Growing a polygon rounds its corners."""
    points = path(points) if isinstance(points, str) else np.array(points)
    points = np.append(points, points[0])
    inside = np.zeros(p.shape, bool)
    for a, b in zip(points, points[1:]):
        if a.imag != b.imag:
            crossing = a.real + (p.imag - a.imag) * (b - a).real / (b - a).imag
            inside ^= ((a.imag > p.imag) != (b.imag > p.imag)) & (p.real < crossing)
    return line(p, points) * np.where(inside, -1, 1) - grow


def star(p: Points, centre: complex, outer: float, inner: float, tips: int = 5, grow: float = 0) -> Field:
    corners = [centre - 1j * (inner if i % 2 else outer) * turn(i * 180 / tips) for i in range(2 * tips)]
    return polygon(p, corners, grow)


def union(*shapes: Field, melt: float = 0.01) -> Field:
    """`melt` fills the creases where the shapes meet."""
    return -melt * np.logaddexp.reduce([-shape / melt for shape in shapes])
