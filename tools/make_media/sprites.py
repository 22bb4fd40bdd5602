"""Additive billboards. Their borders are exactly black, or the quad would show."""

import numpy as np
from noise import Field, square, tiled
from paint import ramp, shade, step

FLAME_FRAMES = 8


def glow() -> Field:
    radius = np.linalg.norm(square(128, 128) * 2 - 1, axis=-1)
    light = 0.45 * np.exp(-((radius / 0.17) ** 2)) + 0.68 * np.exp(-((radius / 0.5) ** 1.6))
    return shade(np.ones(3), light * step(0.98, 0.5, radius))


def flame(frame: int) -> Field:
    uv = square(64, 128)
    x, up = uv[..., 0] * 2 - 1, 1 - uv[..., 1]
    phase = frame / FLAME_FRAMES
    # The noise rises by exactly one tile per loop, so the last frame leads into the first.
    rising = uv * (1, 0.8) + (0, phase)
    x = x + up * (0.16 * np.sin(2 * np.pi * (up * 1.3 - phase)) + 0.26 * tiled(rising, (3, 3), 80, 2))
    t = np.clip((up - 0.06) / 0.9, 0, 1)
    width = 1.95 * t**0.5 * (1 - t) ** 1.15 + 1e-3
    body = (1 - (x / width) ** 2) * (1.08 - 0.75 * t) * step(0, 0.12, t)
    heat = body + 0.5 * t**0.7 * tiled(rising, (5, 3), 81, 3) * step(1, 0.8, t)
    fire = ramp(heat, {0: "000000", 0.15: "8c1e03", 0.35: "ee640c", 0.58: "ffb02e", 0.78: "ffe688", 0.98: "fffdee"})
    halo = shade(np.array([0.3, 0.09, 0.01]), np.exp(-((x / 0.62) ** 2) - ((up - 0.36) / 0.3) ** 2))
    border = step(0.49, 0.38, np.abs(uv[..., 0] - 0.5)) * step(0.49, 0.43, np.abs(up - 0.5))
    return shade(fire + halo * (1 - fire), border)
