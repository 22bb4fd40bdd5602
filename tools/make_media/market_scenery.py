"""The marsh at night, and the stall that stands in it."""

import numpy as np
from canvas import INK, Canvas
from noise import Field, fbm, square, tiled
from paint import mix, ramp, shade, step
from props import BARK, GOLD
from shapes import box, disc, line, oval, polygon, star, union

WIDTH, HEIGHT, HORIZON, MOON = 800, 640, 400, 168 + 212j


def _reeds(picture: Field, p: Field, rng: np.random.Generator) -> None:
    for x in [*rng.uniform(0, 110, 16), *rng.uniform(250, 320, 7), *rng.uniform(730, 800, 12)]:
        near, t = np.s_[330:600, max(int(x) - 40, 0):int(x) + 40], np.linspace(0, 1, 8)
        stem = x + 535j + rng.uniform(70, 180) * (rng.normal(0, 0.08) * t * t - 1j * t)
        reed = np.minimum(line(p[near], stem, 1.2), line(p[near], stem[5:7], 3.6 * (rng.random() < 0.5)))
        reflection = 0.5 * step(1.5, -1.5, np.abs(p[near].real - x - 1.5 * np.sin(p[near].imag / 2)) - 1)
        reflection *= step(530, 536, p[near].imag) * step(595, 535, p[near].imag)
        picture[near] = mix(picture[near], "0b1a28", np.maximum(step(0.8, -0.8, reed), reflection))


def night() -> Field:
    x, y = np.moveaxis(square(WIDTH, HEIGHT) * (WIDTH, HEIGHT), -1, 0)
    p, rng = x + 1j * y, np.random.default_rng(11)
    picture = ramp(y, {0: "0d1030", 150: "1b2252", 300: "2c4a78", 400: "4f8c94"})
    for at, size in zip(rng.random((130, 2)) @ (WIDTH, 330j), rng.uniform(0.6, 1.4, 130)):
        picture = mix(picture, "e8f0ff", 0.85 * np.exp(-(np.abs(p - at) / size) ** 2))
    moon = np.abs(p - MOON)
    picture = mix(picture, "a8d0e0", 0.55 * np.exp(-moon / 70))
    face = mix(np.ones(3) * (1, 0.98, 0.86), "d5dcc8", step(0, 0.6, fbm(np.stack([x, y], -1) / 19, 4, 2)))
    picture = mix(picture, face, step(33, 31, moon))
    for seed, level, colour in [(2, 352, "2b5074"), (5, 380, "193750")]:
        along = np.stack([x[:1], x[:1] * 0], -1)
        ridge = level + 24 * fbm(along / 150, seed, 2) - 12 * np.abs(fbm(along / 26, seed + 1, 2))
        picture = mix(picture, ramp(y - level, {0: colour, 75: "3a7080"}), step(-1, 1, y - ridge))
    below, ripple = np.maximum(y - HORIZON, 0), fbm(np.stack([x / 46, y / 4], -1), 8, 2)
    mirror = picture[np.clip(HORIZON - 1 - below + 5 * ripple, 0, HORIZON - 1).astype(int), x.astype(int)]
    water = mix(mirror, "0f2440", 0.25 + 0.65 * step(0, 170, below))
    water = mix(water, "d8f0e0", 0.55 * step(0.1, 0.6, ripple) * np.exp(-((x - MOON.real) / (24 + below / 2)) ** 2))
    picture = mix(picture, water, step(-1, 1, y - HORIZON))
    _reeds(picture, p, rng)
    return picture


def awning() -> Field:
    """Two stripes, which repeat sideways."""
    c = Canvas(96, 64)
    x = c.x % 48 - 24
    cloth = np.minimum(c.y - 44, oval(x + 1j * c.y, 44j, 24, 17))
    c.fill(cloth - 2.5, INK)
    light = np.interp(c.y, [0, 34, 38, 41, 62], [0.55, 1, 1.04, 0.82, 1]) * (1 - 0.1 * (x / 24) ** 2)
    c.fill(cloth, shade(ramp(c.x, {47.7: "d9434a", 48.3: "fbe6bc"}), light))
    c.fill(c.y - 7, INK)
    c.fill(np.abs(c.y - 3.5) - 2, ramp(c.y, {1: "bd8752", 6: "66402e"}))
    return c.picture()


def planks() -> Field:
    """Two boards with their joints staggered. It repeats both ways."""
    c = Canvas(128, 64, 2)
    grain = tiled(square(256, 128), (2, 14), 6, 2)
    c.wash(ramp(grain + 0.4 * (c.y > 32), {-1: "54342c", 0: "6b4432", 1.4: "82553a"}), np.ones_like(c.x))
    q = (c.x + 64 * (c.y > 32) + 32) % 128 + 1j * (c.y % 32)
    c.fill(np.abs(q.imag - 2) - 1, "b07c4c", 0.5)
    c.fill(-box(q, 64 + 16j, 63, 15, 2), "2c1a22")
    for nail in (8 + 9j, 8 + 23j, 120 + 9j, 120 + 23j):
        c.fill(disc(q, nail, 1.6), "33202a")
    return c.picture()


def beam() -> Field:
    c = Canvas(24, 24)
    c.solid(box(c.p, 12 + 12j, 10, 10, 3), BARK, 3)
    return c.picture()


def paper_lantern() -> Field:
    """It hangs from the middle of its top edge."""
    c = Canvas(64, 124)
    c.fill(line(c.p, "32,0 32,108", 1.2), "1c1424")
    c.solid(polygon(c.p, "32,103 35,120 29,120", 1), ("ff9d86", "ee4a48", "b02648"), 2, 1.4)
    body = oval(c.p, 32 + 67j, 28, 27)
    c.fill(body - 2, "5c1c28")
    c.fill(body, ramp(np.abs(c.p - 32 - 68j), {3: "fffbd8", 13: "ffd86a", 22: "ff9438", 29: "e2502e"}))
    for width in (8, 20):
        c.fill(np.abs(oval(c.p, 32 + 67j, width, 27)) - 0.5, "c8482a", 0.45, within=body)
    for y in (40j, 94j):
        c.solid(box(c.p, 32 + y, 12, 3, 2), GOLD, 2, 1.6)
    return c.picture()


def glow() -> Field:
    radius = np.linalg.norm(square(64, 64) * 2 - 1, axis=-1)
    return np.dstack([np.ones((64, 64, 3)), np.clip(1 - radius, 0, 1) ** 2])


def mote() -> Field:
    c = Canvas(24, 24)
    c.wash("ffffff", 0.6 * np.clip(1 - np.abs(c.p - 12 - 12j) / 12, 0, 1) ** 1.5)
    c.fill(star(c.p, 12 + 12j, 8, 2.2, 4), "ffffff", blur=0.6)
    return c.picture()


def firefly(spread: float) -> Field:
    """From above. With its wings right out, at a `spread` of 1, it reaches every edge of the picture."""
    c = Canvas(44, 36, 4)
    c.wash("d8ff70", 0.9 * np.clip(1 - np.abs(c.p - 22 - 23j) / (8 + 6 * spread), 0, 1))
    c.solid(oval(c.p, 22 + 22j, 4.5, 6.5), ("ffffff", "f4ff9a", "b8ea48"), 2, 0)
    half = np.abs(c.x - 22) + 1j * c.y
    wing = oval((half - 12j) * np.exp(-1.05j * (1 - spread)), 11.5, 8 + 2.5 * spread, 3.8)
    c.fill(wing, "dff4ff", 0.7)
    c.fill(line(half, "1,6 ~2,1 6,0.5", 0.6), "e8d8a8")
    c.solid(union(oval(c.p, 22 + 13j, 3.6, 4.5), disc(c.p, 22 + 7.5j, 2.8)), ("ffa070", "c85838", "7c3030"), 2, 1)
    return c.picture()


def portrait() -> Field:
    """The heron who owns the stall. It is square, so that the mask has corners to cut."""
    c = Canvas(88, 88)
    c.wash(ramp(c.y, {0: "28407c", 88: "58b0a4"}), np.ones_like(c.x))
    c.solid(line(c.p, "34,28 ~20,24 11,36", 2.2), ("5f6788", "3f4464", "2c2c4c"), 1, 1.2)
    neck = line(c.p, "38,36 ~28,50 ~44,62 38,84", 8)
    c.solid(union(neck, oval(c.p, 40 + 33j, 15, 13), oval(c.p, 34 + 92j, 27, 17), melt=1.5),
            ("ffffff", "e4ecf8", "a4b4d4"))
    c.solid(polygon(c.p, "52,30 79,41 51,40", 0.6), GOLD, 2, 1.6)
    c.solid(line(c.p, "29,67 ~39,72 48,66", 3.6), ("ff9d86", "ee4a48", "b02648"), 2, 1.6)
    c.fill(disc(c.p, 43 + 31j, 3.2), INK)
    c.fill(disc(c.p, 42 + 30j, 1), "ffffff")
    return c.picture()


def closed_sign() -> Field:
    c = Canvas(260, 170, 2)
    c.solid(line(c.p, "50,70 130,10 210,70", 1.6), ("f6e6c4", "d3b48e", "a88860"), 1, 1.4)
    c.solid(disc(c.p, 130 + 10j, 5), GOLD, 2)
    board = box(c.p, 130 + 114j, 124, 50, 14)
    c.solid(board, BARK, 6, 3)
    c.fill(np.abs(board + 11) - 1, "ffd98a", 0.7)
    return c.picture()
