"""An evening by a mountain lake, as a panorama of linear light in Radiance's format."""

from itertools import groupby
from pathlib import Path

import numpy as np
from noise import Field, fbm, square
from numpy.typing import NDArray
from paint import mix, ramp, rgb, step, to_linear

WIDTH = 704
# In the engine's space. The `materials` tutorial has a directional light from here.
SUN = np.array([-0.75, 0.36, -0.55]) / np.linalg.norm([-0.75, 0.36, -0.55])


def _above_the_water(ways: Field) -> Field:
    up, sunward = ways[..., 1], ways @ SUN
    sky = to_linear(ramp(up, {0: "ffd2a0", 0.1: "f0b4a4", 0.24: "a0a4d4", 0.55: "5c84c8", 1: "3c5ca8"}))
    sky += np.exp(5 * (sunward - 1))[..., None] * (1.5, 0.85, 0.3)
    clouds = fbm(1.3 * ways[..., ::2] / (up[..., None] + 0.22), 4, 5)
    lit = to_linear(ramp(clouds, {0.1: "ffe6d0", 0.45: "f8c4b4", 0.9: "9488b0"}))
    sky = mix(sky, lit * (1.25 + 2.5 * step(0.2, 1, sunward))[..., None], 0.9 * step(0.05, 0.4, clouds))
    sky += step(0.9965, 0.9985, sunward)[..., None] * (30, 22, 12)
    bearing = ways[..., ::2] / np.linalg.norm(ways[..., ::2], axis=-1, keepdims=True)
    for seed, height, colour in [(5, 0.1, "a894bc"), (6, 0.06, "7074a4"), (7, 0.028, "40507c")]:
        ridge = height * (1 + 0.9 * fbm(bearing * (seed - 2), seed, 3))
        misty = mix(to_linear(rgb(colour)), to_linear(rgb("e8bcb4")), 0.4 * step(height, -0.3 * height, up))
        # The edge is a few texels wide, so that a magnified sky looks out of focus and not jagged.
        sky = mix(sky, misty, step(0.014, -0.014, up - ridge))
    return sky


def _panorama() -> Field:
    u, v = np.moveaxis(square(WIDTH, WIDTH // 2), -1, 0)
    turn, ring, up = 2 * np.pi * (u - 0.5), np.sin(np.pi * v), np.cos(np.pi * v)
    light = _above_the_water(np.dstack([ring * np.sin(turn), abs(up), ring * np.cos(turn)]))
    # Water mirrors most at a grazing angle. Steeply down it is one colour, which also keeps the file small.
    lake = mix(to_linear(rgb("606c90")), np.minimum(light, 2), 0.7 * step(0.6, 0, -up))
    return np.where(up[..., None] > 0, light, lake)


def _run_lengths(row: NDArray) -> bytes:
    """One channel of a scanline, as runs of one byte and stretches of literal bytes."""
    packed = bytearray()
    runs = [bytes(run) for _, run in groupby(row.tolist())]
    for is_long, group in groupby(runs, lambda run: len(run) > 2):
        for stretch in group if is_long else [b"".join(group)]:
            for start in range(0, len(stretch), 127):
                piece = stretch[start:start + 127]
                packed += bytes([128 + len(piece), piece[0]]) if is_long else bytes([len(piece)]) + piece
    return bytes(packed)


def write(path: Path) -> None:
    light = _panorama()
    exponents = np.frexp(light.max(2, keepdims=True))[1]
    pixels = np.dstack([np.ldexp(light, 8 - exponents), exponents + 128]).astype(np.uint8)
    rows = [bytes([2, 2, *divmod(WIDTH, 256)]) + b"".join(map(_run_lengths, row.T)) for row in pixels]
    path.write_bytes(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(rows)} +X {WIDTH}\n".encode() + b"".join(rows))
