"""Wood and stone."""

import itertools

import numpy as np
from noise import Field, fbm, square, tiled
from paint import mix, ramp, relief, shade, step


def _board(along: Field, across: Field, seed: int) -> Field:
    """Wood whose grain follows `along` and parts around one knot."""
    rng = np.random.default_rng(seed)
    knot = np.hypot((along - rng.uniform(0.2, 0.8)) * 0.45, across - rng.uniform(0, 0.16))
    flow = across + 0.022 * fbm(np.stack([along * 2.2, across * 8], -1), seed, 2) + 0.03 * np.exp(-knot * 28)
    fibres = fbm(np.stack([along * 5, flow * 110], -1), seed + 50, 3, 0.7)
    tone = 0.62 + rng.uniform(-0.09, 0.09) + 0.14 * fibres - 0.2 * (0.5 + 0.5 * np.sin(flow * 260)) ** 4
    tone += 0.1 * fbm(np.stack([along * 3, across * 10], -1), seed + 90, 3) - 0.4 * step(0.018, 0.004, knot)
    return ramp(tone, {0: "4a2a14", 0.35: "94602f", 0.65: "c8924f", 1: "ecc585"})


def crate() -> Field:
    uv = square(512, 512)
    x, y = uv[..., 0], uv[..., 1]
    rim_x, rim_y = np.minimum(x, 1 - x), np.minimum(y, 1 - y)
    rim = np.minimum(rim_x, rim_y)
    picture = np.zeros((512, 512, 3))

    def lay(colour: Field, inside: Field, shadow: float) -> None:
        """Puts a bevelled piece on top; `inside` is the signed distance from its outline."""
        cast = np.roll(step(-0.03, 0.012, inside), (6, 5), (0, 1))
        under = shade(picture, (1 - shadow * cast) * (1 - 0.55 * step(-0.007, 0, inside)))
        bevel = np.clip(np.minimum(inside, rim), 0, 0.009)
        picture[:] = mix(under, shade(colour, relief(bevel, 260)), step(-0.001, 0.001, inside))

    def rivet(cx: float, cy: float, radius: float) -> None:
        distance = np.hypot(x - cx, y - cy)
        shine = np.hypot(x - cx + radius * 0.35, y - cy + radius * 0.35) / radius
        lay(ramp(shine, {0: "eef1f2", 0.5: "8c939b", 1.3: "33363d"}), radius - distance, 0.3)

    for i in range(5):
        across = y - 0.125 - 0.15 * i
        lay(_board(x, across, i) * 0.84, 0.072 - np.abs(across - 0.075), 0)
    diagonal = (x + y - 1) / 2**0.5
    lay(_board((x - y + 1) / 2, diagonal + 0.07, 11), 0.068 - np.abs(diagonal), 0.6)
    lay(_board(y, rim_x + (x > 0.5) * 0.2, 12) * 1.04, 0.125 - rim_x, 0.55)
    lay(_board(x, rim_y + (y > 0.5) * 0.2, 17) * 1.04, 0.125 - rim_y, 0.55)

    iron = ramp(fbm(uv * 14, 3, 5, 0.65), {-1: "41464f", 1: "757d88"})
    iron = mix(iron, "8a5230", 0.6 * step(0.2, 0.9, fbm(uv * 9, 4, 5, 0.7)))
    plate = np.minimum.reduce([0.1 - rim, 0.245 - np.maximum(rim_x, rim_y), (0.315 - rim_x - rim_y) * 0.7])
    lay(iron, plate, 0.4)
    for (a, b), flip_x, flip_y in itertools.product([(0.052, 0.052), (0.185, 0.052), (0.052, 0.185)], (0, 1), (0, 1)):
        rivet(abs(flip_x - a), abs(flip_y - b), 0.019)
    for cx, cy in [(0.19, 0.77), (0.23, 0.81), (0.77, 0.19), (0.81, 0.23)]:
        rivet(cx, cy, 0.009)
    # Dark borders keep the edges of an unlit cube readable.
    return shade(picture, 0.6 + 0.4 * step(0, 0.014, rim)).reshape(256, 2, 256, 2, 3).mean((1, 3))


def flagstones() -> Field:
    rng = np.random.default_rng(8)
    uv = square(512, 512)
    bent = uv + 0.005 * np.stack([tiled(uv, 9, 1), tiled(uv, 9, 2)], -1)
    sites = (square(5, 5).reshape(-1, 2) + rng.uniform(-0.075, 0.075, (25, 2))).astype(np.float32)
    offsets = (sites - bent[:, :, None].astype(np.float32) + 0.5) % 1 - 0.5
    stone = (offsets**2).sum(-1).argmin(-1)
    own = np.take_along_axis(offsets, stone[..., None, None], 2)
    apart = np.linalg.norm(offsets - own, axis=-1)
    borders = np.where(apart > 0, ((offsets**2).sum(-1) - (own**2).sum(-1)) / (2 * apart + 1e-9), 1)
    # A soft minimum over the cell's borders rounds its corners.
    inside = -np.log(np.exp(-borders * 170).sum(-1)) / 170

    layers = tiled(uv + rng.random((25, 2))[stone], 6, 3, 5, 0.55)
    grit = tiled(uv, 64, 4, 3, 0.8)
    colour = ramp(rng.random(25), {0: "858c92", 0.4: "a09f98", 0.75: "b3a995", 1: "a59583"})[stone]
    colour = shade(colour, 1 + 0.1 * layers + 0.05 * grit)
    colour = mix(colour, "d0d1b4", 0.5 * step(0.65, 0.8, tiled(uv, 20, 5, 4, 0.7)))
    height = step(0.002, 0.019, inside) + 0.1 * step(0.1, 0.2, layers) + 0.2 * layers + 0.03 * grit
    colour = shade(colour, relief(height, 2.2) * (0.78 + 0.22 * step(0, 0.035, inside)))
    colour = mix(colour, ramp(grit, {-1: "2c281f", 1: "595040"}), step(0.0065, 0.003, inside))

    damp = tiled(uv, 4, 6, 5, 0.65) + 0.3 * grit - inside * 38 + 0.35
    colour = mix(colour, "6f7d48", 0.4 * step(-1.1, 0.2, damp))
    moss = ramp(0.5 * damp + 0.6 * grit, {-0.5: "354a1f", 0.2: "587430", 1: "8da447"})
    return mix(colour, moss, step(0, 0.25, damp))


def marble() -> Field:
    uv = square(256, 256)
    colour = ramp(tiled(uv, 3, 21, 6, 0.6), {-1: "d3d0cb", 0: "e9e5dc", 1: "f8f5ee"})
    for seed, slant, width, tint in [(22, (2, 1), 0.1, "72757f"), (25, (3, 2), 0.08, "ad987a"),
                                     (28, (-1, 2), 0.05, "9b9da3")]:
        vein = np.abs(np.sin(np.pi * (uv @ slant + 0.5 * tiled(uv, 3, seed, 6, 0.52))))
        strength = step(-0.8, 0.6, tiled(uv, 3, seed + 1, 2))
        colour = mix(colour, tint, strength * (0.6 * np.exp(-vein / width) + 0.25 * np.exp(-vein * 3)))
    return colour
