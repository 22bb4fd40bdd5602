"""Things to collect, a slime and side-view scenery."""

import numpy as np
from canvas import INK, Canvas
from noise import Field
from paint import ramp, step
from shapes import box, disc, line, oval, polygon, turn, union
from shapes import star as star_shape

COIN_FRAMES = 6
GOLD = ("fff6b0", "ffd03c", "ee9820")
BARK = ("bd8752", "94603a", "66402e")


def _glint(c: Canvas, at: complex, size: float) -> None:
    c.fill(star_shape(c.p, at, size, size * 0.28, 4), "ffffff")


def coin(frame: int) -> Field:
    """Both faces are alike, so half a turn makes a loop."""
    c = Canvas(48, 48, 4)
    angle = np.pi * frame / COIN_FRAMES
    width, side = max(abs(np.cos(angle)), 0.06), 3 * np.sin(angle) * (1 if np.cos(angle) > 0 else -1)
    x, y = c.x - 24, c.y - 24
    edge = oval(x - np.clip(x, -abs(side), abs(side)) + 1j * y, 0, 20.5 * width, 20.5)
    if width < 0.1:
        edge = box(c.p, 24 + 24j, 3.8, 20.5, 3)
    c.solid(edge, ("ffdc66", "eda424", "c4761a"), 3, 2, "6b3a18")
    c.fill(np.abs(y % 4 - 2) - 0.4, "a35f16", 0.5, within=edge)
    if width > 0.1:
        p = (x - side) / width + 1j * y
        c.solid(oval(c.p, 24 + side + 24j, 20.5 * width, 20.5), GOLD, 3, 0)
        c.solid(disc(p, 0, 15), ("d98618", "f7b62b", "ffe57d"), 2, 0)
        c.solid(star_shape(p, 0.5j, 9.5, 4.6, grow=1), ("ffffff", "fff0a0", "ffd850"), 2, 1, "cf7f18")
        c.fill(np.abs(p.real + y + 13 - 4 * frame) - 3, "ffffff", 0.3, within=disc(p, 0, 20))
    return c.picture()


def gem() -> Field:
    c = Canvas(64, 64)
    c.fill(polygon(c.p, "17,10 47,10 59,25 32,57 5,25", 2.4), "1d2c5c")
    c.fill(polygon(c.p, "17,10 47,10 59,25 32,57 5,25"), "c9f7ff")
    for corners, colour in [("17,10 20,25 5,25", "8fecff"), ("17,10 32,10 20,25", "d8fbff"),
                            ("32,10 44,25 20,25", "7fe0fb"), ("32,10 47,10 44,25", "a9f0ff"),
                            ("47,10 59,25 44,25", "3fb2ef"), ("5,25 20,25 32,57", "41bdf2"),
                            ("20,25 44,25 32,57", "2c9be8"), ("44,25 59,25 32,57", "2468cc")]:
        facet = polygon(c.p, corners, -0.25)
        c.fill(facet, colour)
        c.wash("8ff3ff", 0.5 * c.cover(facet) * step(30, 60, c.y))
    _glint(c, 20 + 22j, 8)
    return c.picture()


def heart() -> Field:
    c = Canvas(64, 64)
    c.solid(polygon(c.p, "32,19 ~27,8 ~10,8 ~3,24 ~12,41 32,56 ~52,41 ~61,24 ~54,8 ~37,8 32,19", 1.5),
            ("ff9aa0", "f8485e", "c22550"), 7, 2.2, "5c1630")
    c.fill(oval((c.p - 17 - 19j) * turn(42), 0, 6.5, 3.4), "ffffff", 0.85)
    c.fill(disc(c.p, 11.5 + 28j, 1.7), "ffffff", 0.75)
    return c.picture()


def star() -> Field:
    c = Canvas(64, 64)
    shape = star_shape(c.p, 32 + 34j, 25.5, 12.5, grow=4)
    c.solid(shape, GOLD, 5, 2.2, "6b3a18")
    c.wash("f0951c", 0.28 * c.cover(shape) * (np.angle((c.p - 32 - 34j) * 1j, deg=True) % 72 < 36))
    c.fill(line(c.p, "30.5,11 26.5,20", 1.4), "ffffff", 0.85)
    c.fill(line(c.p, "11,26 20,24.5", 1.3), "ffffff", 0.85)
    return c.picture()


def slime() -> Field:
    c = Canvas(96, 72)
    p = c.p
    body = polygon(p, "48,69.5 ~14,70 ~3,64 ~11,46 ~17,19 ~40,11 52,4 ~54,11 ~78,19 ~85,46 ~93,64 ~82,70 48,69.5")
    c.solid(body, ("e3b4ff", "b072f0", "7c48cb"), 9, 2.2, "35205e")
    c.fill(oval(p, 48 + 64j, 28, 3), "dcaeff", 0.6, 2)
    c.fill(oval((p - 29 - 24j) * turn(42), 0, 8.5, 3.8), "ffffff", 0.85)
    for bubble, size in [(20 + 36j, 2), (72 + 32j, 2.6), (77 + 42j, 1.6)]:
        c.fill(disc(p, bubble, size), "ffffff", 0.5)
    for eye, cheek in [(33 + 42j, -7), (57 + 42j, 7)]:
        c.fill(oval(p, eye + cheek + 10j, 5, 2.8), "ff8fc0", 0.85, 1)
        c.solid(oval(p, eye, 6.3, 7.5), ("ffffff", "ffffff", "ddd2f5"), 2, 1.3, "35205e")
        c.fill(oval(p, eye - 1.4 + 0.6j, 3.8, 5), INK)
        c.fill(disc(p, eye - 2.6 - 1.6j, 1.5), "ffffff")
    mouth = polygon(p, "40,53 50,53 ~49,59 ~41,59 40,53", 0.7)
    c.fill(mouth, "35205e")
    c.fill(disc(p, 45 + 59.5j, 3.5), "ff7f9f", within=mouth + 0.8)
    return c.picture()


def cloud() -> Field:
    c = Canvas(200, 96, 2)
    puffs = [(32 + 66j, 22), (62 + 48j, 26), (104 + 40j, 33), (143 + 53j, 25), (171 + 68j, 20)]
    body = union(*(disc(c.p, *puff) for puff in puffs), box(c.p, 100 + 72j, 80, 16, 16), melt=0.8)
    c.solid(body, ("ffffff", "fbfdff", "cbe0f6"), 12, 1.8, "8fb4dc")
    front = union(*(disc(c.p, *puff) for puff in [(58 + 76j, 17), (88 + 72j, 22), (119 + 77j, 17), (143 + 81j, 13)]))
    c.wash("c2daf3", 0.45 * step(10, 0, front) * c.cover(-front) * step(78, 56, c.y))
    return c.picture()


def tree() -> Field:
    c = Canvas(180, 260, 2)
    p, rng = c.p, np.random.default_rng(4)
    trunk = union(polygon(p, "78,130 ~82,200 ~76,244 58,257.5 122,257.5 ~104,244 ~98,200 104,130"),
                  line(p, "88,195 ~64,180 54,150", 6), line(p, "94,185 ~118,174 128,146", 5.5), melt=1.5)
    c.solid(trunk, BARK, 9, 2.4)
    for grain in ["86,200 ~87,225 81,246", "96,226 ~97,240 103,251", "92,176 ~94,186 93,196"]:
        c.fill(line(p, grain, 0.9), BARK[2], 0.8)
    c.solid(oval(p, 93 + 211j, 3, 5), ("3a2230", "52302a", "66402e"), 2, 1.2, BARK[0])
    c.wash(INK, 0.5 * c.cover(trunk) * step(192, 155, c.y))
    dark, middle, light = ("55b356", "35904c", "236b48"), ("8bd85e", "52b24c", "32884a"), ("c0ec70", "78cb50", "45a04a")
    boughs = []
    for at, size, tones in [(90 + 132j, 31, dark), (43 + 126j, 31, dark), (137 + 124j, 31, dark),
                            (133 + 82j, 33, middle), (47 + 84j, 34, middle), (92 + 98j, 35, middle),
                            (88 + 50j, 39, light)]:
        start = rng.uniform(0, 40)
        lobes = [disc(p, at + 0.76 * size * turn(start + 40 * i), size * rng.uniform(0.33, 0.4)) for i in range(9)]
        boughs.append((union(disc(p, at, size * 0.8), *lobes), at, size, tones))
    c.fill(union(*(bough[0] for bough in boughs)) - 2.4, "1c4234")
    for shape, at, size, tones in boughs:
        c.solid(shape, tones, 11, 0.9, dark[2])
        for i in range(6):
            leaf = at + size * rng.uniform(0.25, 0.65) * turn(60 * i + rng.uniform(0, 30))
            c.fill(oval((p - leaf) * turn(rng.uniform(20, 70)), 0, 4, 2), tones[0], 0.75)
    for apple in (38 + 96j, 70 + 58j, 116 + 48j, 142 + 94j, 94 + 110j, 52 + 139j, 127 + 139j):
        c.solid(disc(p, apple, 5), ("ff9a86", "f2503f", "c02f38"), 2.5, 1.4, "5c1630")
        c.fill(disc(p, apple - 1.6 - 1.8j, 1.2), "ffffff", 0.85)
    return c.picture()


def ground() -> Field:
    """The waves repeat every 64 texels and the pebbles keep off the sides, so the tile has no seam."""
    c = Canvas(64, 64)
    c.wash(ramp(c.y, {16: "a9713f", 64: "80502f"}), np.ones_like(c.y))
    wave = np.sin(c.x * np.pi / 32)
    c.fill(np.abs(c.y - 43 - 2.5 * wave) - 4, "6d4229", 0.25, 1)
    for at, size in [(12 + 36j, 4), (41 + 52j, 5), (52 + 33j, 2.8), (19 + 56j, 2.4), (31 + 39j, 1.6), (58 + 58j, 1.5)]:
        c.solid(oval(c.p, at, size, size * 0.7), ("dfb987", "bd9163", "99693f"), size / 2, 0.9, "63391f")
    turf = c.y - 15 - 5.5 * np.abs(np.sin(c.x * np.pi / 16)) ** 0.8 - wave
    c.fill(turf - 5, "4d2a1e", 0.35, 1)
    c.fill(turf - 1.8, "24553a")
    c.fill(turf, ramp(c.y, {2: "b9ec6a", 8: "78cb50", 21: "45a04a"}))
    c.fill(c.y - 5.5 - 1.2 * np.sin(c.x * np.pi / 8), "ccf582", 0.6)
    for x in (9, 27, 42, 56):
        c.fill(line(c.p, [x - 1.5 + 11j, x + 14j, x + 2 + 10j], 0.6), "3a9145", 0.8)
    c.fill(c.y - 1.8, "24553a")
    return c.picture()
