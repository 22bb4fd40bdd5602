"""A lake among mountains: its height map, colour map, ground detail and sky."""

import numpy as np
from noise import Field, fbm, perlin, sphere, square, tiled, warp
from paint import mix, ramp, shade, step

LAKE_LEVEL = 0.16  # Of the height map's range. The terrain tutorial has the same number, and the same haze.
HAZE = "c9d6e2"


def _land(side: int) -> Field:
    uv = square(side, side)
    bent = uv + 0.05 * warp(uv * 3, 3)
    from_middle = np.linalg.norm(bent - 0.5, axis=-1)
    ridges = sum(0.45**i * (1 - np.abs(perlin(bent * 4 * 2**i + 0.3, 40 + i))) ** 2 for i in range(5)) / 1.7
    hills = 0.07 + 0.17 * step(0.06, 0.27, from_middle) + 0.045 * fbm(uv * 9, 5, 4)
    island = 0.17 * np.exp(-np.sum((bent - [0.52, 0.47]) ** 2, -1) / 0.0012)
    return np.clip(hills + island + 0.75 * step(0.17, 0.46, from_middle) * ridges**1.5, 0, 1)


def heights() -> Field:
    return _land(257)


def colours() -> Field:
    side = 768
    land, uv = _land(side), square(side, side)
    slope = np.hypot(*np.gradient(land)) * side
    grain = fbm(uv * 40, 8, 4, 0.65)
    stops = {0.05: "1d3d48", 0.13: "6d7d66", LAKE_LEVEL: "bfb088", 0.175: "b4a878", 0.19: "74903f", 0.4: "66793c"}
    ground = ramp(land + 0.006 * grain, {**stops, 0.55: "7d7659"})
    woods = step(0.0, 0.25, fbm(uv * 12, 9, 4) + 0.3 * grain) * step(0.19, 0.22, land) * step(0.48, 0.38, land)
    ground = mix(ground, "36552e", 0.85 * woods)
    ground = mix(ground, "77706a", step(3.2, 5.5, slope + grain) * step(0.22, 0.32, land))
    ground = mix(ground, "f2f5fa", step(0.6, 0.68, land + 0.06 * grain - 0.012 * slope))
    return shade(ground, 1 + 0.06 * grain)


def detail() -> Field:
    """Grey about one half, which a detail map adds nothing for."""
    return 0.5 + 0.045 * tiled(square(128, 128), 6, 11, 5, 0.8)


def sky() -> Field:
    direction = sphere(1536)
    up = direction[..., 1]
    picture = ramp(up, {0.03: HAZE, 0.2: "92b8e0", 0.5: "5589cf", 1.0: "3567b5"})
    overhead = direction[..., ::2] / (np.maximum(up, 0) + 0.18)[..., None]
    thickness = fbm(overhead * 1.3, 21, 6, 0.55)
    cloud = ramp(thickness, {0.25: "ffffff", 0.9: "b4bfd2"})
    return mix(picture, cloud, step(0.05, 0.5, thickness) * step(0.03, 0.2, up))
