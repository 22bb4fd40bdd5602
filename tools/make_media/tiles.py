"""The island's tile set, seen from above."""

import itertools

import numpy as np
from canvas import Canvas, Tones
from noise import Field, tiled
from props import BARK
from shapes import box, disc, line, oval, polygon, turn, union

SIZE, WATER_FRAMES = 32, 4
WATER, SAND, GRASS, PATH = range(4)
COLOURS = ["45b0dc", "f5e0a3", "84cc58", "dcb47a"]
Corners = tuple[int, ...]  # The terrain at the top left, top right, bottom left and bottom right.
LEAF_INK = "1f4a36"


def ground_name(corners: Corners) -> str:
    return "ground_" + "".join(map(str, corners))


def _terrain(c: Canvas, kind: int, shape: Field, seed: int = 0) -> None:
    """Details keep off the borders, so any two tiles of one terrain meet without a seam."""
    c.fill(shape, COLOURS[kind])
    rng = np.random.default_rng(kind * 100 + seed)
    for i, at in enumerate(rng.uniform(4, 28, (4, 2)) @ (1, 1j)):
        if kind == GRASS:
            c.fill(line(c.p, [at - 1.5 - 1j, at + 1j, at + 1.5 - 1.6j], 0.55), "6ab74c" if i % 2 else "9bdb68",
                   within=shape + 1)
        elif kind != WATER:
            c.fill(oval(c.p, at, 1.2, 0.8), "b98f5a" if i % 2 else "fff6d6", 0.45, within=shape + 1)


def _ground(corners: Corners, seed: int = 0) -> Field:
    """Along a side the border depends only on that side's two corners, so neighbours always agree."""
    c = Canvas(SIZE, SIZE)
    low, high = min(corners), max(corners)
    _terrain(c, low, c.x * 0 - 9, seed)
    if high > low:
        raised = [corner == high for corner in corners]
        spots = [0, SIZE, SIZE * 1j, SIZE + SIZE * 1j]
        ups, downs = ([spot for spot, up in zip(spots, raised) if up == side] for side in (True, False))
        if len(ups) == 3:
            shape = -disc(c.p, downs[0], 16)
        elif len(ups) == 2 and abs(ups[0] - ups[1]) == SIZE:
            shape = line(c.p, ups, 16)
        else:
            shape = union(*(disc(c.p, spot, 16) for spot in ups))
        uv = np.stack([c.x, c.y], -1) / SIZE
        shape = shape + (1.8 * tiled(uv, 5, 2, 1) if high == GRASS else 1.2 * tiled(uv, 2, high, 2))
        if high == SAND:
            c.fill(shape - 9, "7fdbe0", 0.9, 4.5)
            c.fill(np.abs(shape - 6.5) - 0.5, "ffffff", 0.45)
            c.fill(shape - 2.4, "f6feff")
        else:
            c.fill(shape - 2.6, "8a7a3a", 0.15, 0.8)
            c.fill(shape - 1.1, "559f45")
        _terrain(c, high, shape)
        c.fill(-shape - 2.5, ["dcbc7c", "a9e270", "c2955d"][low], 0.8, 1.2, within=shape)
    return c.picture()


def _water(frame: int) -> Field:
    c = Canvas(SIZE, SIZE)
    _terrain(c, WATER, c.x * 0 - 9)
    for at, lag in [(9 + 9j, 0), (22 + 23j, 2.2)]:
        phase = 2 * np.pi * frame / WATER_FRAMES + lag
        c.fill(line(c.p - at - 1.5 * np.cos(phase), "-5,0 ~-2.5,2.5 0,0 ~2.5,2.5 5,0", 0.65), "c9f3fb",
               0.42 + 0.25 * np.sin(phase))
    return c.picture()


def _shadowed(width: float) -> Canvas:
    c = Canvas(SIZE, SIZE)
    c.fill(oval(c.p, 16.5 + 27.5j, width, 3.6), LEAF_INK, 0.3, 0.7)
    return c


def _tree(tones: Tones) -> Field:
    c = _shadowed(12)
    c.solid(box(c.p, 16 + 24j, 2.4, 5, 1.5), BARK, 1.5, 1)
    crown = union(disc(c.p, 16 + 12.5j, 8), *(disc(c.p, 16 + 12.5j + 7.6 * turn(a).real + 5.8j * turn(a).imag, 5.4)
                                              for a in range(-90, 270, 52)))
    c.solid(crown, tones, 4.5, 1.1, LEAF_INK)
    for at in (11 + 9j, 19 + 7j, 17 + 14j):
        c.fill(line(c.p - at, "-2,1 ~0,-1.5 2,1", 0.6), tones[0])
    return c.picture()


def _pine() -> Field:
    c = _shadowed(11)
    c.solid(box(c.p, 16 + 26j, 2, 3.5, 1), BARK, 1.5, 1)
    for tier in ["16,10 27,23 ~16,28 5,23", "16,6 24.5,16 ~16,20 7.5,16", "16,2 21.5,9.5 ~16,12 10.5,9.5"]:
        c.solid(polygon(c.p, tier, 0.6), ("74cf82", "35a068", "217457"), 2.5, 1, LEAF_INK)
    return c.picture()


def _rock() -> Field:
    c = _shadowed(13)
    for corners in ["6,25 7,16 13,10 21,11 25,18 25,25 15,27", "22,27 23,23 27,22.5 28.5,27"]:
        c.solid(polygon(c.p, corners, 1), ("e2e4e6", "a9afba", "777e92"), 3, 1.1, "434559")
    c.fill(line(c.p, "16,12 15,17 18,20", 0.45), "777e92")
    return c.picture()


def _flowers(colour: str) -> Field:
    c = Canvas(SIZE, SIZE)
    for at in (8 + 11j, 23 + 8j, 17 + 22j):
        c.fill(line(c.p - at, "0,0 0,6 2.5,4", 0.65), "3d9445")
        petals = union(*(disc(c.p, at + 2.3 * turn(72 * i - 90), 1.6) for i in range(5)))
        c.fill(petals - 0.6, "3d8445", 0.7)
        c.fill(petals, colour)
        c.fill(disc(c.p, at, 1.4), "f7a823")
    return c.picture()


def _lilies() -> Field:
    c = Canvas(SIZE, SIZE)
    for at, size in [(11 + 12j, 7), (23 + 23j, 5)]:
        pad = np.maximum(oval(c.p, at, size, size * 0.75), -polygon(c.p - at, "0,0 9,2 7,7"))
        c.solid(pad, ("a5e273", "63bd58", "45a04a"), 2, 0.8, "2a7a58")
    bloom = union(*(disc(c.p, 9 + 10j + 2 * turn(72 * i), 1.6) for i in range(5)))
    c.solid(bloom, ("ffffff", "ffc2dc", "f590b8"), 1, 0)
    return c.picture()


def _house(roof: Tones) -> Field:
    """Two tiles each way."""
    c = Canvas(2 * SIZE, 2 * SIZE)
    c.fill(box(c.p, 33.5 + 55j, 28, 7, 6), LEAF_INK, 0.3, 1)
    wall = box(c.p, 32 + 44j, 23, 15, 1.5)
    c.solid(wall, ("fffaea", "fcefd0", "dfc59c"), 2.5, 1.3)
    c.fill(c.y - 39, "7a5040", 0.35, 1.5, within=wall)
    c.solid(np.maximum(box(c.p, 42 + 54j, 5.5, 11, 5), c.y - 59), BARK, 2, 1.1)
    c.fill(disc(c.p, 45 + 52j, 0.9), "ffd04a")
    window = box(c.p, 21 + 47j, 5.5, 4.5, 1)
    c.solid(window, ("fffbd6", "ffdf70", "f7b23c"), 2.5, 1.1)
    c.fill(np.minimum(np.abs(c.x - 21), np.abs(c.y - 47)) - 0.5, BARK[2], within=window)
    slope = polygon(c.p, "11,9 53,9 60,34 4,34", 1.2)
    c.solid(slope, roof, 3, 1.3)
    for row in range(4):
        scallops = c.y - 12.5 - 6 * row - 2.4 * np.abs(np.sin((c.x + 4 * row) * np.pi / 8))
        c.fill(np.abs(scallops) - 0.5, roof[2], 0.85, within=slope)
    c.solid(box(c.p, 45 + 9j, 3.5, 6, 0.8), ("e2e4e6", "a9afba", "777e92"), 2, 1.2)
    c.solid(box(c.p, 45 + 4j, 4.5, 1.3, 0.8), ("ffffff", "cfd3da", "a9afba"), 1, 1.1)
    return c.picture()


def tile_set() -> dict[str, tuple[Field, bool]]:
    """Each tile's picture, and whether it is solid. A shore is solid if it is at least half water."""
    tiles = {f"water_{i}": (_water(i), True) for i in range(WATER_FRAMES)}
    for low in (WATER, SAND, GRASS):
        for corners in itertools.product((low, low + 1), repeat=4):
            tiles[ground_name(corners)] = _ground(corners), corners.count(WATER) >= 2
    tiles |= {f"grass_{i}": (_ground((GRASS,) * 4, i + 1), False) for i in range(3)}
    tiles |= {f"flowers_{i}": (_flowers(colour), False) for i, colour in enumerate(["ffffff", "ff9dc0", "fff07a"])}
    tiles |= {"tree": (_tree(("a3e266", "4fb04c", "2c8048")), True), "pine": (_pine(), True), "rock": (_rock(), True),
              "autumn_tree": (_tree(("ffe27a", "f7a63a", "d06d2c")), True), "lilies": (_lilies(), True)}
    for i, roof in enumerate([("ff9a78", "e85c48", "ad3a3c"), ("8fb8f7", "5b82dc", "3c56a6")]):
        house = _house(roof)
        for row, column in np.ndindex(2, 2):
            tiles[f"house_{i}_{row}{column}"] = house[row * SIZE:, column * SIZE:][:SIZE, :SIZE], True
    return tiles
