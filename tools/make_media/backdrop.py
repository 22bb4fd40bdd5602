"""A morning over the marsh. It is low in contrast, so that sprites and text stand out."""

import numpy as np
from noise import Field, fbm, square
from paint import mix, ramp, step
from shapes import line, oval

WIDTH, HEIGHT, HORIZON = 800, 640, 468


def _wander(x: Field, scale: float, seed: int, octaves: int) -> Field:
    return fbm(np.stack([x[:1] / scale, x[:1] * 0], -1), seed, octaves, 0.42)


def _reeds(picture: Field, p: Field) -> None:
    rng = np.random.default_rng(3)
    for at, size in [(30 + 575j, 62), (95 + 566j, 44), (700 + 556j, 42), (765 + 570j, 64), (250 + 508j, 18),
                     (590 + 503j, 16)]:
        near = np.s_[int(at.imag) - 90:int(at.imag) + 10, max(int(at.real) - 60, 0):int(at.real) + 60]
        q, patch = p[near], picture[near]
        for i in range(9):
            foot, lean, t = at + size * (i - 4) * 0.07, (i - 4) * 0.07 + rng.normal(0, 0.05), np.linspace(0, 1, 6)
            stem = foot + size * rng.uniform(0.55, 1.1) * (lean * t * t - 1j * t)
            patch[:] = mix(patch, "58a07c", step(0.7, -0.7, line(q, stem, size / 60)))
            if i % 3 == 1:
                patch[:] = mix(patch, "8c8268", step(0.7, -0.7, line(q, stem[4:], size / 24)))
        patch[:] = mix(patch, "68b083", step(0.7, -0.7, oval(q, at + 1j, size * 0.55, size * 0.08)))


def backdrop() -> Field:
    x, y = np.moveaxis(square(WIDTH, HEIGHT) * (WIDTH, HEIGHT), -1, 0)
    p = x + 1j * y
    picture = ramp(y, {0: "3f8fdc", 150: "69b4ec", 290: "a9dcf2", 390: "f0f0d8", 460: "ffe9bd"})
    sun = np.abs(p - 585 - 318j)
    picture = mix(picture, "fff6d4", 0.75 * np.exp(-((sun / 135) ** 1.5)))
    picture = mix(picture, "fffdee", 0.85 * step(36, 32, sun))
    wisps = step(0.1, 1, fbm(np.stack([x / 330, y / 48], -1), 7, 4))
    picture = mix(picture, "ffffff", 0.35 * wisps * step(40, 260, y))
    peaks = sum(rise * np.exp(-np.hypot(x[:1] - at, 16) / spread)
                for at, rise, spread in [(130, 135, 105), (325, 80, 75), (760, 115, 95)])
    bushes = 9 * _wander(x, 90, 9, 2) - 7 * np.abs(_wander(x, 17, 6, 1))
    for ridge, colour, mist in [(400 - peaks + 9 * _wander(x, 55, 1, 3), "8fb2de", "dde7e2"),
                                (390 + 34 * _wander(x, 190, 12, 3), "82b9cc", "d0e8d9"),
                                (426 + 24 * _wander(x, 210, 5, 2), "7fc2a8", "c0e3c0"),
                                (455 + bushes, "68b192", "9fd2ab")]:
        hill = ramp((y - ridge) / (HORIZON + 6 - ridge), {0: colour, 1: mist})
        picture = mix(picture, hill, step(-0.8, 0.8, y - ridge))

    below = np.maximum(y - HORIZON, 0)
    ripple = fbm(np.stack([x / 70, y / 3.5], -1), 8, 2)
    mirror = picture[np.clip(HORIZON - 1 - 1.5 * below + 5 * ripple, 0, HORIZON - 1).astype(int), x.astype(int)]
    water = mix(mirror, ramp(below, {0: "bfe8dc", 170: "5db4c4"}), 0.4 + 0.5 * step(0, 130, below))
    water = mix(water, "ffffff", 0.22 * step(0.5, 0.8, ripple))
    # Banks grow with nearness, and keep to the sides.
    banks = fbm(np.stack([(x - 400) / (130 + below), 4.2 * np.log(below + 18)], -1), 15, 2, 0.35)
    banks += 0.75 * step(120, 420, np.abs(x - 400)) - 0.5
    water = mix(water, "5aa597", 0.55 * np.roll(step(-0.02, 0.04, banks), 3, 0))
    water = mix(water, ramp(below - 25 * banks, {0: "9dd3a0", 170: "69b678"}), step(-0.02, 0.04, banks))
    picture = mix(picture, water, step(-0.8, 0.8, y - HORIZON))
    _reeds(picture, p)
    return picture
