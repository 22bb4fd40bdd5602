"""The knight's weapons and shields, drawn upright about the hand that holds them."""

import numpy as np
from canvas import Canvas
from knight_tones import BLUE, BONE, CRIMSON, CRYSTAL, GOLD, IRON, PEARL, STEEL, VIOLET, WOOD, glint, jewel, studs
from noise import Field
from paint import rgb
from PIL import Image, ImageFilter
from shapes import box, disc, line, oval, polygon, star, union

REACH = 135  # Every weapon is about this long, so that one `weapon-tip` bone serves them all.


def club(c: Canvas) -> None:
    p = c.p
    wood = union(polygon(p, "-4,18 ~-4,-44 -18,-104 ~-20,-134 ~20,-134 18,-104 ~4,-44 4,18", 1), disc(p, 19j, 7),
                 line(p, "8,-76 20,-86", 4.5), melt=1)
    c.solid(wood, WOOD, 7, 2.4)
    for grain in ("-2,-46 ~-3,-70 -8,-88", "7,-92 ~10,-106 7,-120", "4,-60 5,-74"):
        c.fill(line(p, grain, 0.9), WOOD[2])
    c.solid(oval(p, -5 - 106j, 3, 5.5), (WOOD[2], WOOD[2], WOOD[1]), 2, 1.3, WOOD[0])
    for y in (-17, -23, -29):
        c.solid(line(p, [-6 + 1j * y, 6 + 1j * (y - 2)], 2.3), BONE, 2, 1.3)


def sword(c: Canvas) -> None:
    p = c.p
    blade = polygon(p, "-10,-18 -11,-114 0,-135 11,-114 10,-18")
    c.solid(blade, STEEL, 2, 2.4)
    c.fill(c.x, "f4f9ff", 0.8, within=blade)
    c.fill(line(p, "0,-24 0,-104", 1.5), STEEL[2])
    c.solid(line(p, "0,-14 0,16", 4), WOOD, 2)
    c.solid(line(p, "-22,-21 ~0,-14 22,-21", 4.4), BLUE, 3)
    c.solid(disc(p, 20j, 6), BLUE, 3)
    studs(c, [-18j], GOLD, 4)


def axe(c: Canvas) -> None:
    p = c.p
    c.solid(line(p, "0,22 0,-116", 4.4), CRIMSON, 3, 2.2)
    c.solid(polygon(p, "-5,-116 0,-135 5,-116"), STEEL, 2)
    c.solid(polygon(p, "0,-110 ~-16,-108 -30,-98 ~-16,-90 0,-88"), IRON, 3, 2.2)
    bit = polygon(p, "0,-110 ~22,-110 34,-132 ~68,-96 36,-56 ~26,-86 0,-86")
    c.solid(bit, IRON, 5, 2.4)
    c.solid(np.maximum(bit, -oval(p, 10 - 95j, 31, 42)), STEEL, 3, 0)
    c.solid(box(p, -98j, 7.5, 16, 3), CRIMSON, 3, 1.8)
    studs(c, [-106j, -90j, 22 - 98j], GOLD, 2.5)
    c.solid(disc(p, 23j, 6), IRON, 3)


def crystal_sword(c: Canvas) -> None:
    p = c.p
    blade = polygon(p, "-9,-20 -15,-46 -11,-54 -19,-104 0,-137 19,-104 11,-54 15,-46 9,-20")
    c.fill(blade - 4, CRYSTAL[1], 0.5, 6)
    c.solid(blade, CRYSTAL, 3, 2.2, "1d2c5c")
    for facet, colour in [("0,-137 -19,-104 0,-96", "f0ffff"), ("0,-96 19,-104 15,-20 0,-20", "3fb2ef"),
                          ("0,-106 6,-92 0,-26 -6,-92", "d2fbff")]:
        c.fill(polygon(p, facet), colour, within=blade)
    c.solid(line(p, "0,-14 0,16", 4), VIOLET, 2)
    c.solid(polygon(p, "0,-12 ~-26,-10 -30,-38 ~-16,-22 0,-30 ~16,-22 30,-38 ~26,-10 0,-12", 1), GOLD, 4)
    jewel(c, -21j, 5, 6)
    jewel(c, 22j, 6, 8)
    glint(c, -11 - 108j, 11)


def smeared(weapon: Field, grip: complex, glow: str) -> Field:
    """The picture over a glow that trails behind a clockwise swing about `grip`."""
    outline = Image.fromarray(np.uint8(weapon[..., 3] * 255))
    blurred = outline.filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.GaussianBlur(2.5))
    ghosts = [np.asarray(blurred.rotate(angle, Image.Resampling.BILINEAR, center=(grip.real, grip.imag)))
              * (1 - angle / 30) ** 1.5 for angle in range(30)]
    trail, alpha = 0.9 * np.max(ghosts, 0)[..., None] / 255, weapon[..., 3:]
    lit = weapon[..., :3] + 0.18 * (rgb(glow) - weapon[..., :3])
    total = alpha + trail * (1 - alpha)
    colour = (lit * alpha + rgb(glow) * trail * (1 - alpha)) / np.maximum(total, 1e-6)
    return np.where(total > 1 / 255, np.dstack([colour, total]), 0)


def pot_lid(c: Canvas) -> None:
    p, copper = c.p, ("ffc79a", "d9834e", "9c4f34")
    c.solid(oval(p, 0, 27, 29), copper, 4, 2.4)
    c.solid(oval(p, -1, 21, 23), copper, 8, 1.2, "7c3c2c")
    c.fill(line(p, "-16,-5 ~-14,-15 -5,-17", 1.6), "ffffff", 0.8)
    c.fill(line(p, "6,14 10,9 14,10", 0.9), "7c3c2c")
    c.fill(oval(p, 0 + 4j, 8, 7), "7c3c2c", 0.5, 1)
    c.solid(disc(p, -2, 6), IRON, 3, 1.8)


def heater(c: Canvas) -> None:
    face = polygon(c.p, "-27,-26 ~-12,-26 0,-33 ~12,-26 27,-26 ~30,20 0,39 ~-30,20 -27,-26")
    c.solid(face, STEEL, 4, 2.4)
    c.solid(face + 6, BLUE, 6, 1.3)
    for petal in ("0,12 ~-20,12 -16,-5 ~-4,-3 0,12", "0,12 ~20,12 16,-5 ~4,-3 0,12", "0,12 ~-13,-3 0,-17 ~13,-3 0,12"):
        c.solid(polygon(c.p, petal), PEARL, 2, 1.1, BLUE[2])


def war_shield(c: Canvas) -> None:
    p = c.p
    c.solid(star(p, 0, 42, 25, 8), STEEL, 3, 2.2)
    c.solid(disc(p, 0, 31), IRON, 4, 2.2)
    face = disc(p, 0, 24)
    c.solid(face, CRIMSON, 6, 1.3)
    c.fill(np.sin(4 * np.angle(p)) * np.abs(p) / 4, IRON[2], 0.55, within=face)
    c.solid(disc(p, 0, 9), STEEL, 4, 1.8)


def sun_shield(c: Canvas) -> None:
    p = c.p
    face = polygon(p, "0,-38 ~10,-24 31,-29 ~24,-10 29,6 ~14,22 0,46 ~-14,22 -29,6 ~-24,-10 -31,-29 ~-10,-24 0,-38", 1)
    c.solid(face, GOLD, 4, 2.4)
    c.solid(face + 7, VIOLET, 5, 1.3)
    c.fill(star(p, 0, 21, 10, 8), GOLD[1], within=face + 7)
    jewel(c, 0, 9, 14)
    glint(c, -4 - 5j, 7)


WEAPONS = [club, sword, axe, crystal_sword]
GLOWS = ["ffe6a8", "bfe2ff", "ff7a48", "7ff4ff"]
SHIELDS = [pot_lid, heater, war_shield, sun_shield]
