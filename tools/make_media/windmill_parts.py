"""The solids of the windmill, its cottage and its garden. The front is -Z."""

import numpy as np
from mesh import Material, Mesh, polar
from numpy.typing import ArrayLike

STONE = Material("stone", texture="stone")
PLASTER = Material("plaster", "fff2dc", texture="mottle")
ROOF = Material("roof", "e0603c", texture="shingles")
TIMBER = Material("timber", "7c5438", texture="planks")
PAINT = Material("paint", "3c94a8", texture="planks")
FENCE = Material("fence", "f4ecdc")
CANVAS = Material("canvas", "fff4e0", texture="mottle")
GRASS = Material("grass", "80b04c", texture="mottle")
EARTH = Material("earth", "a88468", texture="stone")
LEAVES = Material("leaves", "58a048")
STALK = Material("stalk", "3c7c38")
PAVING = Material("paving", "d4c8b4", texture="mottle")
BRASS = Material("brass", "f0c470")
IRON = Material("iron", "484850")
GLOW = Material("glow", "201408", emission="ffb048")
PUMPKIN = Material("pumpkin", "f08020")
SNOW = Material("snow", "f4f8ff")
PETALS = [Material("red petals", "f04048"), Material("yellow petals", "ffd040"), Material("pink petals", "f890c8")]

HUB = (0, 5.55, -1.75)
HINGE = (0.45, 0.12, -1.99)
LANTERN = (1.25, 1.75, -3.3)


def _ball(mesh: Mesh, material: Material, at: ArrayLike, radius: float, sides: int = 10, squash: float = 1,
          smooth: bool = False) -> None:
    angles = np.linspace(0, np.pi, sides // 2 + 1)
    mesh.lathe(material, [(radius * np.sin(a), -squash * radius * np.cos(a)) for a in angles], sides, at, smooth)


def _window(mesh: Mesh, x: float, y: float, z: float) -> None:
    mesh.box(TIMBER, (x - 0.3, y - 0.36, z - 0.04), (x + 0.3, y + 0.36, z + 0.3))
    for dx in (-0.23, 0.03):
        for dy in (-0.29, 0.03):
            mesh.box(GLOW, (x + dx, y + dy, z - 0.05), (x + dx + 0.2, y + dy + 0.26, z))
    for left in (x - 0.56, x + 0.32):
        mesh.box(PAINT, (left, y - 0.34, z - 0.07), (left + 0.24, y + 0.34, z + 0.1))


def _gable(mesh: Mesh, ridge: ArrayLike, eave: ArrayLike, length: ArrayLike) -> None:
    """Two slopes of roof. `eave` is the offset from the ridge to one eave, and the ridge runs along `length`."""
    for side in (1, -1):
        low = ridge + np.multiply(eave, (side, 1, side))
        mesh.prism(ROOF, [ridge, low, low + (0, 0.14, 0), np.add(ridge, (0, 0.14, 0))], length)
    top = np.add(ridge, (0, 0.13, 0))
    mesh.beam(TIMBER, top - 0.01 * np.array(length), top + 1.01 * np.array(length), 0.09)


def tower() -> Mesh:
    mesh = Mesh()
    mesh.lathe(STONE, [(1.85, 0), (1.66, 2.1)], 12, smooth=False)
    mesh.lathe(TIMBER, [(1.6, 2.05), (1.78, 2.1), (1.78, 2.26), (1.5, 2.3)], 12, smooth=False)
    mesh.lathe(PLASTER, [(1.58, 2.2), (1.15, 5)], 12, smooth=False)
    mesh.lathe(TIMBER, [(1.1, 4.85), (1.45, 4.95), (1.5, 5.1)], 12, smooth=False)
    mesh.lathe(ROOF, [(1.55, 5.08), (1.35, 5.8), (0.85, 6.5), (0, 7.05)], 12, smooth=False)
    mesh.lathe(BRASS, [(0.12, 6.9), (0.04, 7.2), (0, 7.8)], 8)
    _ball(mesh, BRASS, (0, 7.3, 0), 0.15, smooth=True)
    mesh.beam(TIMBER, (0, HUB[1], -1), HUB, 0.2, 8)
    _window(mesh, 0, 3.45, -1.45)
    # The porch, whose doorway glows behind the door.
    mesh.prism(PLASTER, [(-0.7, 0, -1.95), (0.7, 0, -1.95), (0.7, 1.7, -1.95), (0, 2.2, -1.95), (-0.7, 1.7, -1.95)],
               (0, 0, 0.8))
    _gable(mesh, (0, 2.2, -2.15), (0.92, -0.62, 0), (0, 0, 0.9))
    mesh.box(GLOW, (-0.44, 0.12, -1.96), (0.44, 1.54, -1.9))
    for left in (-0.57, 0.45):
        mesh.box(TIMBER, (left, 0, -2.02), (left + 0.12, 1.55, -1.9))
    mesh.box(TIMBER, (-0.62, 1.55, -2.04), (0.62, 1.68, -1.9))
    mesh.box(PAVING, (-0.75, 0, -2.4), (0.75, 0.11, -1.9))
    return mesh


def cottage() -> Mesh:
    mesh = Mesh()
    mesh.box(STONE, (-4.35, 0, -1.15), (-1, 0.5, 1.35))
    mesh.prism(PLASTER, [(-4.3, 0.5, -1.1), (-4.3, 0.5, 1.3), (-4.3, 1.9, 1.3), (-4.3, 3, 0.1), (-4.3, 1.9, -1.1)],
               (3.3, 0, 0))
    _gable(mesh, (-4.6, 3, 0.1), (0, -1.3, 1.48), (3.5, 0, 0))
    for z in (-1.1, 1.3):
        mesh.beam(TIMBER, (-4.3, 0.5, z), (-4.3, 1.9, z), 0.11)
        mesh.beam(TIMBER, (-4.3, 0.6, z), (-4.3, 1.85, 0.1), 0.07)
    mesh.beam(TIMBER, (-4.3, 1.88, -1.1), (-4.3, 1.88, 1.3), 0.09)
    mesh.beam(TIMBER, (-4.3, 0.5, 0.1), (-4.3, 2.95, 0.1), 0.09)
    mesh.box(STONE, (-3.9, 2.3, 0.2), (-3.3, 3.75, 0.8))
    mesh.box(PAVING, (-3.97, 3.75, 0.13), (-3.23, 3.88, 0.87))
    _window(mesh, -3.1, 1.15, -1.12)
    return mesh


def door() -> Mesh:
    """Its origin is on the hinge."""
    mesh = Mesh()
    mesh.box(PAINT, (-0.9, 0, -0.04), (0, 1.43, 0.02))
    for y in (0.25, 1.1):
        mesh.box(IRON, (-0.55, y, -0.055), (0, y + 0.07, 0))
    _ball(mesh, BRASS, (-0.76, 0.7, -0.09), 0.06, 8, smooth=True)
    return mesh


def sails() -> Mesh:
    """Their origin is the hub."""
    mesh = Mesh()
    mesh.beam(BRASS, (0, 0, 0), (0, 0, -0.3), 0.24, 10)
    for angle in np.arange(4) * np.pi / 2:
        # Rows: outwards, across the sail, and backwards.
        axes = np.array([(np.cos(angle), np.sin(angle), 0), (-np.sin(angle), np.cos(angle), 0), (0, 0, 1)])
        mesh.beam(TIMBER, (0, 0, -0.12) @ axes, (3.15, 0, -0.12) @ axes, 0.085)
        mesh.beam(TIMBER, (0.7, 0.85, -0.1) @ axes, (3.05, 0.85, -0.1) @ axes, 0.035)
        for out in np.linspace(0.7, 3.05, 6):
            mesh.beam(TIMBER, (out, -0.2, -0.1) @ axes, (out, 0.9, -0.1) @ axes, 0.03)
        mesh.prism(CANVAS, [(0.7, 0, -0.07), (3.05, 0, -0.07), (3.05, 0.85, -0.07), (0.7, 0.85, -0.07)] @ axes,
                   (0, 0, 0.02))
    return mesh


def lantern() -> Mesh:
    """Its origin is the flame."""
    mesh = Mesh()
    mesh.lathe(GLOW, [(0, -0.16), (0.11, -0.16), (0.17, 0.16)], 6, smooth=False)
    mesh.lathe(IRON, [(0, 0.16), (0.25, 0.16), (0.05, 0.34), (0, 0.45)], 6, smooth=False)
    mesh.lathe(IRON, [(0.13, -LANTERN[1]), (0.045, -1.4), (0.035, -0.3), (0.13, -0.16)], 6, smooth=False)
    return mesh


def garden() -> Mesh:
    mesh, rng = Mesh(), np.random.default_rng(2)
    mesh.lathe(GRASS, [(5.9, -0.32), (6.15, -0.28), (6.15, -0.1), (5.95, 0), (0, 0)], 22, smooth=False)
    mesh.lathe(EARTH, [(0, -2.6), (3.6, -2.1), (5.4, -1.2), (5.95, -0.3)], 22, smooth=False)
    for i in range(5):
        at = (0.25 * np.sin(1.3 * i) - 0.12 * i, 0, -2.85 - 0.66 * i)
        mesh.lathe(PAVING, [(rng.uniform(0.32, 0.4), 0), (0.29, 0.05), (0, 0.05)], 7, at, smooth=False)
    for first, last in [(0.35, 1.2), (-1.25, -0.15)]:
        angles = np.arange(first, last, 0.075)
        for angle in angles:
            mesh.lathe(FENCE, [(0.06, 0), (0.06, 0.52), (0, 0.64)], 4, polar(angle, 5.7, 0), smooth=False)
        for start, end in zip(angles[::2], angles[2::2]):
            mesh.beam(FENCE, polar(start, 5.7, 0.36), polar(end, 5.7, 0.36), 0.04)
    for x, z, size in [(3.7, 0.9, 1.15), (-2.6, 3.6, 1.25), (2.2, 3.9, 0.95)]:
        mesh.lathe(TIMBER, [(0.3 * size, 0), (0.17 * size, 0.4), (0.12 * size, 2 * size)], 7, (x, 0, z), smooth=False)
        for offset, radius in [((0, 2.5, 0), 0.95), ((0.6, 1.9, -0.2), 0.68), ((-0.55, 1.85, -0.3), 0.62)]:
            _ball(mesh, LEAVES, np.multiply(offset, size) + (x, 0, z), radius * size, 9)
    for x, z, radius in [(1.75, -1.2, 0.5), (2.2, -0.7, 0.38), (-4.8, -1.1, 0.45), (-5.1, -0.5, 0.33)]:
        _ball(mesh, LEAVES, (x, 0.6 * radius, z), radius, 8)
    for x, z in [(-1.2, -1.9), (-1.68, -1.6)]:
        sack = [(0.22, 0), (0.3, 0.2), (0.24, 0.48), (0.07, 0.6), (0.14, 0.72), (0, 0.68)]
        mesh.lathe(CANVAS, sack, 8, (x, 0, z), smooth=False)
    return mesh


def tulips() -> Mesh:
    mesh, rng = Mesh(), np.random.default_rng(3)
    for petals, radius in zip(PETALS, (3.9, 4.45, 5)):
        for angle in [*np.linspace(0.42, 1.1, 9), *np.linspace(-1.2, -0.5, 8)]:
            at, height = polar(angle, radius + rng.uniform(-0.1, 0.1), 0), rng.uniform(0.35, 0.5)
            mesh.lathe(STALK, [(0.07, 0), (0, height + 0.1)], 3, at, smooth=False)
            mesh.lathe(petals, [(0, 0), (0.12, 0.08), (0, 0.3)], 4, at + (0, height, 0), smooth=False)
    return mesh


def pumpkins() -> Mesh:
    mesh = Mesh()
    for angle, distance, radius in [(0.5, 4.4, 0.42), (0.78, 3.9, 0.3), (0.92, 4.8, 0.36), (-0.8, 4.3, 0.4)]:
        _ball(mesh, PUMPKIN, polar(angle, distance, 0.7 * radius), radius, 10, 0.78)
        mesh.lathe(STALK, [(0.06, 0), (0.03, 0.2), (0, 0.2)], 5, polar(angle, distance, 1.4 * radius))
    return mesh


def snowman() -> Mesh:
    mesh, foot = Mesh(), polar(0.7, 4.2, 0)
    for height, radius in [(0.4, 0.52), (1.05, 0.38), (1.58, 0.28)]:
        _ball(mesh, SNOW, foot + (0, height, 0), radius, 10, smooth=True)
    mesh.lathe(IRON, [(0, 1.78), (0.32, 1.78), (0.19, 1.83), (0.21, 2.12), (0, 2.12)], 8, foot, smooth=False)
    mesh.beam(PUMPKIN, foot + (0, 1.57, -0.2), foot + (0, 1.55, -0.5), 0.04)
    for side in (1, -1):
        _ball(mesh, IRON, foot + (0.1 * side, 1.66, -0.24), 0.04, 4)
        mesh.beam(TIMBER, foot + (0.3 * side, 1.15, 0), foot + (0.85 * side, 1.45, 0), 0.03)
    return mesh
