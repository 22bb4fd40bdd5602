"""The night market's panels, cards and gauges."""

import numpy as np
from canvas import INK, Canvas
from noise import Field
from paint import ramp
from props import BARK, GOLD
from shapes import box, disc


def panel() -> Field:
    c = Canvas(72, 72)
    edge = box(c.p, 36 + 36j, 34, 34, 12)
    c.solid(edge, BARK, 3)
    c.fill(edge + 8, INK)
    c.fill(edge + 10, ramp(-edge, {10: "1a1830", 20: "2c2c4e"}))
    c.solid(disc(np.abs(c.x - 36) + 1j * np.abs(c.y - 36), 27 + 27j, 3.5), GOLD, 2, 1.4)
    return c.picture()


def card() -> Field:
    c = Canvas(48, 72)
    edge = box(c.p, 24 + 36j, 22, 34, 9)
    c.solid(edge, ("fffdf0", "fbecc8", "dcbc8c"), 3, 2, "1c1424")
    c.fill(edge, ramp(c.y, {40: "55362e", 43: "7c4c38", 70: "63392f"}), within=40 - c.y)
    return c.picture()


def button() -> Field:
    """Nearly white, since the button tints it."""
    c = Canvas(48, 48)
    c.solid(box(c.p, 24 + 24j, 22, 22, 11), ("ffffff", "dcdcdc", "969696"), 4, 2, "302030")
    return c.picture()


def trough() -> Field:
    c = Canvas(32, 28)
    c.solid(box(c.p, 16 + 14j, 14, 12, 12), ("120e20", "201a30", "342c48"), 3, 2, "c8975c")
    return c.picture()


def stock() -> Field:
    """Six lengths, one to a ware."""
    c = Canvas(216, 18)
    bar = box(c.p, 108 + 9j, 108, 9, 9)
    c.solid(bar, ("e2ffb8", "7fdc68", "35a060"), 4, 0)
    c.fill(np.abs((c.x + 18) % 36 - 18) - 1, "1c5040", 0.7, within=np.abs(c.x - 108) - 100)
    return c.picture()


def dial() -> Field:
    c = Canvas(60, 60)
    c.solid(disc(c.p, 30 + 30j, 30), ("fffef0", "f8f0c0", "d0c090"), 4, 0)
    for at, radius in [(20 + 20j, 6), (38 + 41j, 7), (17 + 39j, 4), (41 + 18j, 3.5)]:
        c.solid(disc(c.p, at, radius), ("c4b488", "dfd3a4", "fffbe0"), 2, 0)
    return c.picture()


def medallion() -> Field:
    """Lies behind the portrait and the dial."""
    c = Canvas(96, 96)
    c.solid(disc(c.p, 48 + 48j, 46), GOLD, 3)
    c.fill(disc(c.p, 48 + 48j, 41.5), "201a30")
    return c.picture()
