"""Interface pieces. They touch all four sides, so trimming leaves their slices where they were drawn."""

import numpy as np
from canvas import INK, Canvas
from noise import Field
from paint import ramp, step
from shapes import box, disc, star


def panel() -> Field:
    """Nothing varies along a side between the 28-texel corners, so it stretches cleanly."""
    c = Canvas(96, 96)
    c.solid(box(c.p, 48 + 48j, 46, 46, 17), ("e5b073", "b97c45", "87522f"), 3)
    c.fill(np.abs(box(c.p, 48 + 48j, 41, 41, 13)) - 0.35, "87522f", 0.5)
    sheet = box(c.p, 48 + 48j, 35.5, 35.5, 9)
    c.fill(sheet - 1.5, "5e3826")
    c.fill(sheet, ramp(c.shifted(sheet, 1.5j), {-9: "fcf0d2", -3: "f5e0b3", 1: "d4ad77"}))
    for stud in (12 + 12j, 84 + 12j, 12 + 84j, 84 + 84j):
        c.solid(disc(c.p, stud, 3.6), ("fffbd6", "ffd04a", "c98524"), 2, 1.3)
    return c.picture()


def button() -> Field:
    c = Canvas(64, 64)
    c.solid(box(c.p, 32 + 32j, 30, 30, 16), ("a8a8a8", "a0a0a0", "8c8c8c"), 2, 2, "3c3c3c")
    face = box(c.p, 32 + 29.5j, 30, 27.5, 16)
    c.fill(face, ramp(c.y, {2: "ececec", 22: "dedede", 42: "d6d6d6", 57: "c8c8c8"}))
    c.wash("ffffff", c.cover(box(c.p, 32 + 17j, 26, 12.5, 12)) * step(22, 2, c.y))
    c.fill(np.abs(face + 0.7) - 0.7, "ffffff", 0.45)
    return c.picture()


def bar() -> Field:
    c = Canvas(240, 28)
    shape = box(c.p, 120 + 14j, 120, 14, 14)
    c.fill(shape, "6a6a6a")
    c.fill(shape + 1.6, ramp(c.y, {2: "f6f6f6", 13: "ececec", 22: "cccccc", 27: "dadada"}))
    c.fill(box(c.p, 120 + 8j, 110, 3.6, 3.6), "ffffff")
    return c.picture()


def ring() -> Field:
    c = Canvas(96, 96)
    shape = np.abs(disc(c.p, 48 + 48j, 39)) - 9
    c.fill(shape, ramp(shape, {-4: "ffffff", 0: "dedede"}))
    return c.picture()


def card() -> Field:
    c = Canvas(120, 168)
    shape = box(c.p, 60 + 84j, 60, 84, 12)
    c.fill(shape, INK)
    c.fill(shape + 2, ramp(c.y, {0: "fffffb", 160: "f8eed9", 166: "e2d0b0"}))
    c.fill(np.abs(box(c.p, 60 + 84j, 51, 75, 6)) - 0.8, "dcae55")
    for corner in (19 + 19j, 101 + 19j, 19 + 149j, 101 + 149j):
        c.fill(star(c.p, corner, 5.5, 1.8, 4, 0.3), "dcae55")
    return c.picture()
