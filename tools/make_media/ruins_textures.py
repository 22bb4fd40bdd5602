"""The ruins' tiling textures. They are pale, since the baked light can only darken them."""

from collections.abc import Callable

import numpy as np
from noise import Field, square, tiled
from paint import mix, ramp, relief, shade, step


def _courses(size: int, rows: int, columns: int, seed: int, moss: float) -> Field:
    """Rows of worn stones of uneven lengths, with moss creeping out of the joints."""
    rng, uv = np.random.default_rng(seed), square(size, size)
    u, v = ((uv[..., i] + 0.004 * tiled(uv, 10, seed + i, 3)) % 1 for i in range(2))
    row = np.minimum((v * rows).astype(int), rows - 1)
    cuts = (np.arange(columns) + rng.uniform(-0.2, 0.2, (rows, columns)) + np.arange(rows)[:, None] % 2 / 2) / columns
    past = (u[..., None] - cuts[row]) % 1
    gaps = np.minimum(past, 1 - past).min(-1), (0.5 - abs(v * rows % 1 - 0.5)) / rows
    edge = -np.log(sum(np.exp(-110 * gap) for gap in gaps)) / 110
    grain = tiled(uv, 12, seed + 2, 5, 0.62)
    tone = rng.random((rows, columns))[row, past.argmin(-1)]
    stone = shade(ramp(tone, {0: "bdb8b0", 0.5: "dcd2c0", 1: "efe0c4"}), 1 + 0.07 * grain)
    crack = step(0.025, 0, abs(tiled(uv, 4, seed + 3, 4))) * (tone * 7 % 1 < 0.3)
    stone = shade(stone, relief(step(0, 0.016, edge) + 0.13 * grain - 0.2 * crack, 1.1) * (1 - 0.3 * crack))
    stone = mix(stone, "635c50", step(0.005, 0.001, edge))
    growth = tiled(uv, 4, seed + 4, 5, 0.65) + moss - 32 * edge
    return mix(stone, ramp(grain, {-0.6: "5c7a3c", 0.6: "9cb45c"}), 0.85 * step(0, 0.3, growth))


def _rock() -> Field:
    uv = square(256, 256)
    grain = tiled(uv, 8, 31, 5, 0.62)
    stone = shade(ramp(grain + tiled(uv, (14, 2), 32, 2), {-1.4: "c4bcae", 1: "f2e8d4"}), relief(grain, 0.35))
    return mix(stone, "8fa65c", 0.6 * step(0.3, 0.7, tiled(uv, 4, 33, 5, 0.7)))


def _fluted() -> Field:
    flute = square(256, 256)[..., 0] * 10 % 1
    return shade(_rock(), 1.02 - 0.27 * np.sin(np.pi * flute**0.6) * step(0.95, 0.8, flute))


def _leaves() -> Field:
    rng, uv = np.random.default_rng(41), square(128, 128)
    picture = ramp(uv[..., 0], {0: "33552f"})
    for depth in np.linspace(0, 1, 330):
        q = ((uv - rng.random(2) + 0.5) % 1 - 0.5) @ (1, 1j) * np.exp(1j * rng.normal(1.5, 0.8))
        leaf = abs(q.imag) - 0.028 * (1 - (q.real / 0.055)**2)
        tone = depth * rng.uniform(0.5, 1) + 4 * q.real
        picture = mix(picture, ramp(tone, {0: "41693a", 0.6: "74a04a", 1.1: "b4cc66"}), step(0.005, -0.005, leaf))
    return picture


def _water() -> Field:
    return ramp(tiled(square(128, 128), (3, 8), 51, 3), {-0.8: "3f8496", 0.3: "62b0bc", 0.9: "c4e8e0"})


# Name: the side of one tile in world units, and the picture.
TEXTURES: dict[str, tuple[float, Callable[[], Field]]] = {
    "paving": (6, lambda: _courses(512, 6, 5, 10, 0.2)),
    "masonry": (4, lambda: _courses(384, 8, 4, 20, 0)),
    "rock": (2.5, _rock),
    "fluted": (2.5, _fluted),
    "leaves": (2, _leaves),
    "water": (4, _water),
}
