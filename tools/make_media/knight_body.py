"""The frog under the knight's outfits. Each part is drawn about its joint, with y down; limbs point along x."""

import numpy as np
from canvas import INK, Canvas
from paint import ramp, step
from shapes import disc, line, oval, polygon, turn, union

SKIN = ("c4ee72", "7ccb4e", "459c4a")
FAR_SKIN = ("8fd05a", "5aad49", "357f45")
THROAT = ("fffbe0", "fbf0bc", "dfcb88")
EYES = [(4 - 73j, 20), (51 - 71j, 17.5)]


def head(c: Canvas) -> None:
    p = c.p
    skull = union(oval(p, 6 - 44j, 60, 42), oval(p, 10 - 32j, 67, 33), melt=1)
    c.solid(skull, SKIN, 9, 2.6)
    smile = "-14,-36 ~8,-20 ~52,-21 77,-35"
    c.solid(np.maximum(skull, polygon(p, smile + " 90,10 -36,10 ~-34,-24 -14,-36")), THROAT, 6, 0)
    for spot, size in [(-42 - 42j, 5.5), (-47 - 29j, 3.4), (-32 - 53j, 3)]:
        c.fill(oval(p, spot, size, size * 0.8), SKIN[2], 0.6)
    c.fill(oval(p, -24 - 41j, 11, 7), "ff8f86", 0.85, 2.5)
    c.fill(oval(p, 71 - 42j, 6, 5), "ff8f86", 0.7, 2.5, within=skull)
    mouth = polygon(p, "15,-22.5 ~30,-20 46,-22.5 ~43,-8 ~19,-8 15,-22.5")
    c.fill(mouth - 1.6, INK)
    c.fill(oval(p, 30 - 10j, 11, 7), "ff7f8f", within=mouth + 0.3)
    c.fill(line(p, smile, 1.5), INK, within=skull - 1)
    c.fill(line(p, "-17,-33 ~-15,-38 -10,-39", 1.3), INK)
    for nostril in (33 - 41j, 44 - 41j):
        c.fill(oval(p, nostril, 1.6, 2.1), "2c6a3c")


def eyes(c: Canvas, shut: bool) -> None:
    """They bring their own bulges, which stand in front of any helmet and fade into the face below."""
    p = c.p
    for at, size in reversed(EYES):
        bulge = disc(p, at, size + 3)
        c.wash(INK, c.cover(bulge - 2.4) * step(-57, -63, c.y))
        c.wash(ramp(c.y, {-96: SKIN[0], -74: SKIN[1]}), c.cover(bulge) * step(-50, -57, c.y))
        if shut:
            c.fill(line((p - at) / size, "-0.75,0.1 ~0.05,0.75 0.8,0.1") * size - 1.9, INK)
            continue
        ball = oval(p, at + 1 + 2j, size - 3.5, size - 2)
        c.solid(ball, ("ffffff", "ffffff", "d9e2e6"), 3, 1.5)
        pupil = oval(p, at + 4.5 + 2.5j, size * 0.54, size * 0.66)
        c.fill(pupil, INK)
        c.fill(oval(p, at + 4.5 + 12j, size * 0.42, 6), "c07a34", blur=1, within=pupil + 1.5)
        c.fill(disc(p, at + 7.5 - 3j, size * 0.22), "ffffff")
        c.fill(disc(p, at + 0.5 + 6j, size * 0.09), "ffffff", 0.9)


def limb(c: Canvas, length: float, radius: float, far: bool, lower: bool) -> None:
    """A lower segment has no outline round its joint, so that knees and elbows show no seam."""
    shape = line(c.p, [0, length], radius)
    c.fill(shape - 2.3, INK, within=-c.x if lower else None)
    light, middle, shadow = FAR_SKIN if far else SKIN
    c.fill(shape, ramp(c.y, {-radius - 4: light, -2: middle, 2: middle, radius + 2: shadow}))


def fist(c: Canvas) -> None:
    c.solid(oval(c.p, -2, 11, 11.5), SKIN, 4, 2.2)
    for y in (7, 0, -7):
        c.solid(line(c.p, [2 + 1j * y, 7 + 1j * y], 3.6), SKIN, 2, 1.4)


def slash(c: Canvas) -> None:
    """A crescent round the origin, thickest near the lower end, where the weapon has got to."""
    radius, along = np.abs(c.p), np.clip((np.angle(c.p * turn(-28), deg=True) + 115) / 115, 0, 1)
    width = 58 * np.sin(np.pi * along**2.2).clip(0) ** 0.8
    depth = (186 - radius) / (width + 1e-3)
    crescent = c.cover(np.maximum(radius - 186, 186 - width - radius + 0.5))
    streaks = 1 - 0.3 * step(0.3, 0.6, depth) * step(-0.3, 0.3, np.sin(depth * 22))
    c.wash(ramp(depth, {0.2: "ffffff", 0.5: "fff2b0", 1: "ffb84a"}),
           crescent * streaks * step(1.15, 0.35, depth) * step(0, 0.45, along))
