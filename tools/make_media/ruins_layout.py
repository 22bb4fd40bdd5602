"""Where everything in the ruined courtyard stands, in glTF's space."""

import numpy as np
from lofts import rotation, spin
from ruins_solids import Site, cuts

HALF, TERRACE, RISER = 20, 2.5, 0.25
FLAMES = [(-4.8, 1.4, 3.5), (4.8, 1.4, 3.5), (-3, 3.9, 13), (3, 3.9, 13), (-15, 1.4, -5), (13, 1.4, -11)]


def _ground(site: Site) -> None:
    # Three slabs leave out what the terrace covers.
    for x0, x1, z0, z1 in [(-20, 20, -20, 9.6), (-20, -8.8, 9.6, 20), (8.8, 15.2, 9.6, 20)]:
        site.box("paving", (x0, -1, z0), (x1, 0, z1), 0.8, omit="xyzXZ")
    pool = np.array([0, 0, -4])
    rim = spin([(3.3, 0), (3.3, 0.25), (2.7, 0.25), (2.7, 0)], 16) + pool
    for i in range(3):
        site.wrap("rock", rim[i:i + 2])
    site.surface("water", spin([(2.75, 0.1), (1.8, 0.1), (0.9, 0.1), (0, 0.1)], 16) + pool)
    for i in range(8):
        at = pool + rotation(0, 137 * i) @ (0, 0, 0.8 + 0.2 * i)
        site.surface("rock", spin([(0.26 + 0.07 * (i % 3), 0.13), (0, 0.13)], 7, 70 * i, 70 * i + 325) + at,
                     tint=(0.5, 0.85, 0.35))


def _walls(site: Site) -> None:
    """They are lowest on the sun's side."""
    rng = np.random.default_rng(7)
    for axis, sign, heights in [(0, -1, [4.5, 3.5, 5, 3.5, 4, 6, 7]), (0, 1, [5, 6.5, 5.5, 7, 8, 6.5, 8]),
                                (2, -1, [4.5, 3.5, 4, 6, 4, 4.5, 5]), (2, 1, [7, 6, 8, 9.5, 8, 6.5, 8])]:
        def part(material: str, start: float, end: float, near: float, y: float, top: float) -> None:
            low, high = sorted([sign * near, sign * (HALF + 1.2)])
            order, face = (1, "xX") if axis == 0 else (-1, "zZ")
            site.box(material, (low, y, start)[::order], (high, top, end)[::order],
                     coarse="xyzXYZ".replace(face[sign < 0], ""))

        for start in np.arange(-HALF, HALF, 2.5):
            top = np.interp(start + 1.25, np.linspace(-HALF, HALF, 7), heights) + rng.uniform(0, 0.9)
            top = round(2 * top) / 2
            part("masonry", start, start + 2.5, HALF, 0, top)
            if start % 7.5 == 2.5 and start > -HALF:
                part("rock", start - 0.5, start + 0.5, HALF - 0.45, 0, top + 0.6)
            elif rng.random() < 0.3:
                drop = rng.uniform(1, 1.9)
                order = 1 if axis == 0 else -1
                site.bush((sign * (HALF + 0.3), top + 0.7 - drop, start + 1.2)[::order], (0.95, drop, 1.6)[::order])
    for x in (-HALF - 0.3, HALF + 0.3):
        for z, top in [(-HALF - 0.3, 6.5), (HALF + 0.3, 10)]:
            site.box("masonry", (x - 1.5, 0, z - 1.5), (x + 1.5, top, z + 1.5), 3)
            site.block(x, top, z, 3.6, 0.5, omit="")


def _terrace(site: Site) -> None:
    site.box("masonry", (-9, 0, 9), (9, TERRACE, HALF), 1, "paving", omit="yZ")
    for i in range(round(TERRACE / RISER)):
        z = 4 + i / 2
        y = (i + 1) * RISER
        site.box("rock", (-3.5, y - RISER, z), (3.5, y - 0.07, z + 0.5), omit="xXyYZ", tint=(0.62, 0.6, 0.64))
        site.box("rock", (-3.5, y - 0.07, z), (3.5, y, z + 0.5), omit="xXyZ")
    for x in (-3.9, 3.9):
        for z, top in [(4.2, 1.25), (5.8, 2), (7.4, 2.9)]:
            site.box("masonry", (x - 0.4, 0, z), (x + 0.4, top, z + 1.6), 2, "rock")
    # The temple's front, with a moon gate in its middle bay.
    for x in (-7.5, -4, 4):
        site.column(x, TERRACE, 16.5, 6)
    site.column(7.5, TERRACE, 16.5, 3.2, broken=True)
    site.box("masonry", (-8.3, 8.5, 15.8), (5.2, 9.5, 17.2), omit="")
    site.box("rock", (-8.6, 9.5, 15.5), (4.6, 9.75, 17.5), 2.5, omit="")
    for i, (left, right) in enumerate([(-7, 3.8), (-5, 3.2), (-3.2, 2.4), (-1.4, 1.4)]):
        site.box("masonry", (left, 9.75 + 0.6 * i, 16), (right, 10.35 + 0.6 * i, 17), 2.5)
    site.arch((0, 4.7, 17), 2.1, 2.8, 0.9, 0, -180, 180, (1, 0.86, 0.55))
    site.column(-7.5, TERRACE, 10.3, 1.8, broken=True)
    site.column(7.5, TERRACE, 10.3, 2.6, broken=True)


def _gallery(site: Site) -> None:
    """A ramp climbs along the wall to a gallery, from which a bridge crosses to the terrace."""
    site.box("masonry", (15, 0, 2), (HALF, TERRACE, HALF), 1.25, "paving", omit="yzXZ")
    x, z = np.meshgrid(cuts(15, HALF, 1.25), np.linspace(2, -8, 11))
    slope = np.dstack([x, TERRACE * (z + 8) / 10, z])
    site.surface("paving", slope)
    site.surface("masonry", np.stack([slope[:, 0] * (1, share, 1) for share in (1, 0.5, 0)]))
    site.box("rock", (9, TERRACE - 0.2, 11.5), (15, TERRACE, 14.5), 1, "paving", omit="xX")
    for z in (11.5, 14.5):
        site.box("masonry", (9, TERRACE - 0.25, z - 0.2), (15, TERRACE + 0.5, z + 0.2), 1.5, "rock", omit="")
        site.arch((12, -1.2, z), 3.3, 3.9, 0.5, 0, -72, 72)
    for z in (3, 8):
        site.column(15.8, TERRACE, z, 3.5)
    site.arch((15.8, TERRACE + 3.5, 5.5), 2.05, 2.85, 1, 90)


def _arcades(site: Site) -> None:
    for x, heights in [(-9.5, [4.5, 4.5, 2.2, 4.5, 4.5]), (9.5, [1.4, 4.5, 4.5, 4.5, 4.5])]:
        for i, height in enumerate(heights):
            z = -14.5 + 5 * i
            site.column(x, 0, z, height, broken=height < 4)
            if i < 4 and max(heights[i:i + 2]) > 4:
                span = (15 if height < 4 else -90, 90) if heights[i + 1] > 4 else (-90, -20)
                site.arch((x, 4.5, z + 2.5), 2.05, 2.85, 1 + 0.08 * (i % 2), -90, *span)  # Neighbours overlap.


def _rubble(site: Site) -> None:
    # The first four climb to the terrace.
    for x, y, z, side, height, yaw in [(-14.4, 0, 10.6, 2, 0.8, 20), (-11.2, 0, 12.6, 3.4, 0.8, 4),
                                       (-10.5, 0.8, 13, 2.1, 0.85, -6), (-14, 0, 14.4, 1.7, 0.6, -25),
                                       (5.6, 0, -8.5, 1.6, 0.6, 25), (6.4, 0, -6.2, 1.7, 1, -12),
                                       (-6.4, 0, -0.5, 1.6, 0.7, 35), (-15.5, 0, -13, 2, 0.9, 10),
                                       (-13.6, 0, -15, 1.5, 0.6, 50), (13.4, 0, 4.5, 1.8, 0.9, 15)]:
        site.block(x, y, z, side, height, yaw)
    for x, z, yaw, length in [(-12.4, -1, 35, 1.9), (12.5, -16, 100, 1.5), (-6.6, -6.5, -50, 0.7)]:
        drum = spin([(0, -length), (0.48, -length), (0.48, 0), (0.48, length), (0, length)], 9)
        drum = drum @ rotation(90, yaw).T + (x, 0.42, z)
        site.wrap("fluted", drum[1:4])
        site.surface("rock", drum[:2])
        site.surface("rock", drum[3:])
    for x, y, z, size in [(-6, 0, 8.4, 1.3), (-7.8, 0, 8.5, 0.9), (6.6, 0, 8.4, 1.1), (-18.8, 0, 4, 1.5),
                          (-18.4, 0, 17.5, 1.9), (-19, 0, -9, 1.2), (18.5, 0, -17, 1.6), (-6, 0, -19, 1.3),
                          (12, 0, 19, 1.5), (-6, TERRACE, 19, 1.3), (-6.6, 9.6, 16.2, 1.2), (9.5, 4.7, 0.5, 0.9),
                          (-9.5, 4.6, 5.5, 0.9), (4.2, 9.4, 16.3, 1)]:
        site.bush((x, y + 0.25 * size, z), (size, 0.75 * size, size))


def build() -> Site:
    site = Site()
    for add in (_ground, _walls, _terrace, _gallery, _arcades, _rubble):
        add(site)
    for flame in FLAMES:
        site.brazier(flame)
    return site
