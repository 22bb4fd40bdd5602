"""The lighthouse diorama: tower, keeper's cottage, jetty and boat. Its front faces -Z."""

import islet
import numpy as np
from islet import JETTY_X, PLATEAU
from mesh import Material, Mesh, polar
from noise import Field, square, tiled
from paint import mix, ramp, rgb, shade, step

LAMP_Y = 17
FOOT_Y, GALLERY_Y = 4.0, 14.4
FOOT_RADIUS, NECK_RADIUS = 2.8, 1.75

TOWER = Material("tower", texture="lighthouse.png")
# Emission adds to the lit colour, so glass is dark: a bright Kd would burn it out to white.
LAMP = Material("lamp", "30240c", "ffd270")
PANE = Material("window", "30240c", "f5b04c")
WHITE = Material("whitewash", "f4eddd")
RED = Material("red_paint", "cc3d33")
TEAL = Material("teal_paint", "2c7480")
IRON = Material("iron", "353c4a")
STONE = Material("stone", "b0a899")
BRASS = Material("brass", "e0b04a")
TILES = [Material("tiles", "c25f3c"), Material("tiles_light", "d47548")]
PLANKS = [Material("planks", "b98a55"), Material("planks_dark", "9c7044")]


def tower_texture() -> Field:
    """Five bands of weathered paint over brickwork."""
    uv = square(256, 256)
    u, v = uv[..., 0], uv[..., 1]
    course = (v * 30).astype(int)
    along = u * 24 + 0.5 * (course % 2)
    bricks = np.random.default_rng(100).normal(1, 0.018, (30, 24))[course, along.astype(int) % 24]
    mortar = np.maximum(step(0.22, 0.05, v * 30 % 1), step(0.16, 0.04, along % 1))
    paint = mix(rgb("f8f3e7"), "d23f35", (course // 6 % 2 == 0).astype(float))
    paint = mix(paint, "85705a", 0.13 * step(0, 1, tiled(uv, (20, 2), 101, 3)))
    return shade(paint, bricks * (1 - 0.08 * mortar) * (0.75 + 0.25 * step(0, 0.06, v)))


def _opening(mesh: Mesh, sill: Field, angle: float, width: float, height: float, fill: Material,
             frame: Material) -> None:
    """An arched door or window that faces `angle`, deep enough to sink into a tapering wall."""
    out, right, up = polar(angle, 1, 0), polar(angle + np.pi / 2, 1, 0), np.array([0, 1, 0])
    for material, border, proud in [(frame, 0.15, 0.1), (fill, 0, 0.15)]:
        half = width / 2 + border
        arch = [(half * np.cos(a), height - width / 2 + half * np.sin(a)) for a in np.linspace(0, np.pi, 6)]
        outline = [sill + right * x + up * y + out * proud for x, y in [(-half, -border), (half, -border), *arch]]
        mesh.prism(material, outline, -0.6 * out)
    middle = sill + 0.16 * out + up * height * 0.48
    if fill is PANE:
        for arm in (up * height * 0.5, right * width * 0.5):
            mesh.beam(frame, middle - arm, middle + arm, 0.05)
    else:
        knob = middle + right * width * 0.3
        mesh.beam(BRASS, knob - 0.02 * out, knob + 0.1 * out, 0.08)


def _tower(mesh: Mesh) -> None:
    mesh.lathe(STONE, [(3.3, PLATEAU - 0.4), (3.15, FOOT_Y - 0.2), (2.7, FOOT_Y + 0.1)], 16, smooth=False)
    mesh.lathe(TOWER, [(FOOT_RADIUS, FOOT_Y), (NECK_RADIUS, GALLERY_Y)], 32)
    _opening(mesh, polar(0, FOOT_RADIUS + 0.05, FOOT_Y + 0.1), 0, 1.15, 2.05, TEAL, WHITE)
    for i, (front, back) in enumerate([(-3.5, -2.7), (-3.9, -3.5), (-4.3, -3.9)]):
        mesh.box(STONE, (-0.95, PLATEAU - 0.4, front), (0.95, FOOT_Y - 0.33 * i, back))
    for angle, y in [(0, 8.65), (0, 12.6), (1.4, 6.6), (-1.4, 10.7), (1.4, 10.7), (np.pi, 8.65), (np.pi, 12.6)]:
        radius = np.interp(y, [FOOT_Y, GALLERY_Y], [FOOT_RADIUS, NECK_RADIUS])
        _opening(mesh, polar(angle, radius - 0.03, y), angle, 0.6, 1.1, PANE, WHITE if y in (8.65, 12.6) else TEAL)

    deck = GALLERY_Y + 0.85
    mesh.lathe(WHITE, [(1.7, GALLERY_Y - 0.1), (1.95, GALLERY_Y), (1.95, GALLERY_Y + 0.2), (2.6, deck - 0.22)], 16)
    mesh.lathe(IRON, [(2.5, deck - 0.22), (2.85, deck - 0.22), (2.85, deck), (0, deck)], 16)
    for i in range(16):
        mesh.beam(IRON, polar(i * np.pi / 8, 2.7, deck), polar(i * np.pi / 8, 2.7, deck + 1.05), 0.055, 3)
    for y, r in [(deck + 0.55, 0.04), (deck + 1.05, 0.07)]:
        mesh.lathe(IRON, [(2.7, y - r), (2.7 + r, y + r), (2.7 - r, y + r), (2.7, y - r)], 16)

    low, high = LAMP_Y - 1.1, LAMP_Y + 1.1
    mesh.lathe(RED, [(1.6, deck), (1.6, low), (1.3, low)], 8, smooth=False)
    mesh.lathe(LAMP, [(1.45, low), (1.45, high)], 8, smooth=False)
    for i in range(8):
        mesh.beam(IRON, polar(i * np.pi / 4, 1.47, low), polar(i * np.pi / 4, 1.47, high), 0.075)
    mesh.lathe(WHITE, [(0, high), (1.95, high), (2.1, high + 0.2)], 16)
    mesh.lathe(RED, [(2.1, high + 0.2), (1.05, high + 1), (0.15, high + 2.1)], 16, smooth=False)
    mesh.lathe(BRASS, [(0.1, 20.1), (0.3, 20.28), (0.3, 20.45), (0.08, 20.62), (0, 21.1)], 8)


def _cottage(mesh: Mesh) -> None:
    x0, x1, z0, z1 = 3.6, 8.2, -2.4, 1.2
    floor, eaves, ridge, middle = PLATEAU + 0.25, PLATEAU + 2.6, PLATEAU + 4.3, (z0 + z1) / 2
    mesh.box(STONE, (x0 - 0.08, PLATEAU - 1, z0 - 0.08), (x1 + 0.08, floor, z1 + 0.08))
    gable = [(x0, floor, z0), (x0, floor, z1), (x0, eaves, z1), (x0, ridge, middle), (x0, eaves, z0)]
    mesh.prism(WHITE, gable, (x1 - x0, 0, 0))
    top = np.array([x0 - 0.35, ridge, middle])
    for z in (z0, z1):
        row = np.array([0, eaves - ridge, z - middle]) * 0.24
        for i in range(5):  # Wedges, thick at the lower end, read as overlapping rows of tiles.
            a, b = top + row * i, top + row * (i + 1)
            mesh.prism(TILES[i % 2], [a, b, b + (0, 0.28, 0), a + (0, 0.14, 0)], (x1 - x0 + 0.7, 0, 0))
    mesh.beam(TILES[1], top + (-0.05, 0.14, 0), top + (x1 - x0 + 0.75, 0.14, 0), 0.17, 5)
    mesh.box(STONE, (6.9, eaves, -0.5), (7.65, ridge + 0.9, 0.25))
    mesh.box(IRON, (6.8, ridge + 0.9, -0.6), (7.75, ridge + 1.08, 0.35))
    _opening(mesh, np.array([5.1, floor, z0]), 0, 0.9, 1.7, TEAL, STONE)
    for x, z, angle in [(7, z0, 0), (x1, middle, -np.pi / 2), (5.9, z1, np.pi)]:
        _opening(mesh, np.array([x, floor + 0.7, z]), angle, 0.85, 1, PANE, TEAL)


def _jetty(mesh: Mesh) -> None:
    rng = np.random.default_rng(102)
    for i in range(11):
        z, slip = -8.34 - 0.56 * i, rng.uniform(-0.08, 0.08)
        mesh.box(PLANKS[i % 2], (JETTY_X - 1 + slip, 0.74, z - 0.5), (JETTY_X + 1 + slip, 0.87, z))
    for x in (JETTY_X - 0.95, JETTY_X + 0.95):
        mesh.beam(islet.BARK, (x, 0.64, -8.3), (x, 0.64, -14.3), 0.13)
        for z in (-10, -12.1, -14.2):
            mesh.beam(islet.BARK, (x, -0.2, z), (x, 1.4, z), 0.17, 6)
    lantern = np.array([JETTY_X + 0.95, 2.5, -14.2])
    mesh.beam(IRON, lantern - (0, 1.2, 0), lantern, 0.06)
    mesh.lathe(PANE, [(0, 0), (0.17, 0), (0.26, 0.48)], 4, lantern, smooth=False)
    mesh.lathe(IRON, [(0, 0.48), (0.36, 0.48), (0, 0.78)], 4, lantern, smooth=False)


def _boat(mesh: Mesh) -> None:
    at = np.array([JETTY_X - 2.3, 0, -12.6])
    plan = np.array([(0, -1.8), (-0.55, -1), (-0.75, 0), (-0.55, 1.3), (0.55, 1.3), (0.75, 0), (0.55, -1)])
    rings = [[at + (x * scale, y, z * (0.5 + scale / 2)) for x, z in plan]
             for scale, y in [(0.65, -0.05), (1, 0.55), (0.82, 0.55), (0.55, 0.12)]]
    for material, a, b in zip([RED, WHITE, PLANKS[1]], rings, rings[1:]):
        for i in range(len(plan)):
            mesh.face(material, [a[i - 1], a[i], b[i], b[i - 1]])
    mesh.face(PLANKS[1], rings[-1])
    for z in (-0.55, 0.45):
        mesh.box(PLANKS[0], at + (-0.55, 0.38, z - 0.16), at + (0.55, 0.46, z + 0.16))


def diorama() -> Mesh:
    mesh = Mesh()
    for build in (islet.build, _tower, _cottage, _jetty, _boat):
        build(mesh)
    return mesh
