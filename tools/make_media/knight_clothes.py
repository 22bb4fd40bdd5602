"""The knight's armour, boots and capes, drawn about the hip, the ankle and the nape."""

import numpy as np
from canvas import Canvas, Tones
from knight_tones import BLUE, BONE, CRIMSON, GOLD, IRON, LINEN, PEARL, STEEL, STRAW, VIOLET, WOOD, glint, jewel, studs
from noise import Field
from shapes import box, disc, line, oval, polygon, star, turn, union

CHEST = "-24,-76 28,-76 ~46,-46 38,-10 ~2,0 -35,-10 ~-42,-46 -24,-76"
BELT = "-35,-13 ~4,-3 38,-13"
BOOT = "-11,-12 11,-12 12,0 ~30,1 29,15 -12,15 ~-14,4 -11,-12"
CAPE = "14,-4 -12,-6 ~-56,20 -92,84 {hem} 20,100"


def _skirt(c: Canvas, hem: str, tones: Tones) -> None:
    c.solid(polygon(c.p, f"-34,-16 {hem} 37,-16", 1), tones, 5, 2.4)


def tunic(c: Canvas) -> None:
    p = c.p
    _skirt(c, "-40,8 -26,7 -20,13 -6,8 6,14 17,8 30,12 43,5", LINEN)
    c.solid(polygon(p, CHEST), LINEN, 9, 2.5)
    c.solid(box((p - 22 + 32j) * turn(10), 0, 8, 8, 2), ("ff9a72", "e2603e", "b03c30"), 2, 1.2)
    for stitch in ("12,-34 17,-35", "26,-30 32,-31", "21,-43 22,-38", "7,-60 19,-52", "7,-52 19,-60"):
        c.fill(line(p, stitch, 0.9), WOOD[2])
    c.solid(line(p, BELT, 3.4), STRAW, 2, 1.7)
    c.solid(line(p, "9,6 14,-8 22,4", 2.2), STRAW, 2, 1.5)
    c.solid(disc(p, 14 - 8j, 4.6), STRAW, 2, 1.5)
    c.solid(oval(p, -29 - 55j, 14, 13), LINEN, 5)


def plate(c: Canvas) -> None:
    p = c.p
    _skirt(c, "-41,7 ~2,18 44,7", STEEL)
    chest = polygon(p, CHEST)
    c.solid(chest, STEEL, 9, 2.5)
    tabard = polygon(p, "-6,-74 28,-74 ~36,-40 30,14 13,22 -4,14 ~-4,-40 -6,-74")
    c.solid(tabard, BLUE, 5, 1.8)
    c.fill(np.abs(tabard + 3.5) - 0.8, "d8ecff")
    c.solid(star(p, 14 - 38j, 10, 4.5, grow=0.7), PEARL, 2, 1, BLUE[2])
    c.solid(line(p, BELT, 4), WOOD, 2, 1.7)
    c.solid(np.abs(box(p, 13 - 8j, 5.5, 5, 2)) - 1.5, GOLD, 1.5, 1.3)
    for at, size in [(-32 - 49j, 15), (-30 - 58j, 18)]:
        c.solid(oval(p, at, size, 12), STEEL, 5)


def spiked_mail(c: Canvas) -> None:
    p = c.p
    _skirt(c, "-44,10 -28,6 -20,17 -8,8 3,19 14,8 26,17 32,6 47,9", IRON)
    chest = polygon(p, CHEST)
    c.solid(chest, CRIMSON, 9, 2.5)
    for y in (-50, -35):
        c.fill(line(p, [-42 + 1j * y, 13 + 1j * (y + 10), 44 + 1j * y], 1.1), "5c1630", within=chest)
        c.fill(line(p - 2.4j, [-42 + 1j * y, 13 + 1j * (y + 10), 44 + 1j * y], 0.9), CRIMSON[0], within=chest)
    c.solid(line(p, BELT, 5.5), IRON, 3, 1.8)
    studs(c, [-8 - 8j, 32 - 11j, -22 - 10j], STEEL)
    c.solid(union(disc(p, 13 - 10j, 8.5), box(p, 13 - 2j, 5, 4, 1.5)), BONE, 3, 1.6)
    c.fill(union(disc(p, 10 - 9j, 2.2), disc(p, 17 - 9j, 2.2)), IRON[2])
    for spike in ("-46,-52 -66,-62 -44,-64", "42,-52 58,-64 38,-64"):
        c.solid(polygon(p, spike, 1), BONE, 3)
    c.solid(oval(p, -31 - 56j, 19, 15), IRON, 5)
    studs(c, [-38 - 54j, -24 - 54j], STEEL)


def gilded_plate(c: Canvas) -> None:
    p = c.p
    _skirt(c, "-44,12 ~2,24 47,12", PEARL)
    for tasset in ("-35,-14 -43,6 -22,13 -8,-8", "38,-14 46,5 34,11 26,-8", "-3,-8 -1,12 12,22 25,12 27,-8"):
        c.solid(polygon(p, tasset, 0.5), GOLD, 4, 1.8)
    chest = polygon(p, CHEST)
    c.solid(chest, GOLD, 9, 2.5)
    for curl in ("13,-24 ~-10,-28 -16,-50", "13,-24 ~34,-28 38,-48"):
        c.fill(line(p, curl, 1.1), "b96c16", within=chest)
    c.solid(line(p, BELT, 4), VIOLET, 2, 1.7)
    studs(c, [13 - 8j], PEARL, 4)
    jewel(c, 13 - 41j, 11, 14)
    glint(c, 8 - 46j, 7)
    for at in (-49j, -58j):
        c.solid(polygon(p - at, "-14,2 ~-18,-14 ~-40,-8 -58,-12 ~-50,14 ~-22,12 -14,2"), GOLD, 4)


def sandal(c: Canvas) -> None:
    foot = polygon(c.p, BOOT, -1)
    c.solid(foot, LINEN, 4, 2.3)
    for strap in ("-12,-9 12,-3", "-12,2 12,-8", "15,1 8,14"):
        c.fill(line(c.p, strap, 1.6), WOOD[1], within=foot)
    c.solid(box(c.p, 8.5 + 13.5j, 22, 2.5, 2), WOOD, 2)


def sabaton(c: Canvas) -> None:
    foot = polygon(c.p, BOOT, 1)
    c.solid(foot, STEEL, 5, 2.3)
    for seam in ("12,0 ~5,6 6,16", "21,2 ~15,8 16,16"):
        c.fill(line(c.p, seam, 0.9), "566488", within=foot)
    c.solid(box(c.p, -13j, 14, 4.5, 3), BLUE, 3)


def fur_boot(c: Canvas) -> None:
    c.solid(polygon(c.p, "24,5 39,0 29,14", 1), BONE, 2)
    foot = polygon(c.p, BOOT, 1)
    c.solid(foot, CRIMSON, 5, 2.3)
    c.solid(np.maximum(foot, np.minimum(11 - c.y, disc(c.p, 29 + 12j, 13))), IRON, 3, 1)
    c.solid(union(*(disc(c.p, x - 12j, 6.5) for x in (-11, -4, 4, 11))), BONE, 4)


def winged_boot(c: Canvas) -> None:
    c.solid(polygon(c.p, "-12,-16 0,-13 12,-22 12,0 ~26,6 36,0 ~34,15 22,15 -12,15", 1), GOLD, 5, 2.3)
    for angle in (185, 220):
        c.solid(oval((c.p + 4 - 2j) * turn(-angle), 11, 11, 4.2), PEARL, 2, 1.6)
    jewel(c, -1 + 2j, 4.5, 5.5)


def _cloth(c: Canvas, shape: Field, tones: Tones) -> None:
    c.solid(shape, tones, 7, 2.4)
    for fold in ("-16,10 ~-48,44 -66,104", "-6,14 ~-26,56 -34,112"):
        c.fill(line(c.p, fold, 2.6), tones[2], 0.55, 1.5, within=shape)


def leaf_cape(c: Canvas) -> None:
    leaf = polygon(c.p, "12,-4 ~-30,-10 ~-70,28 -80,92 ~-20,92 ~20,56 12,-4")
    c.solid(leaf, ("ffd069", "f0952f", "c45f26"), 7, 2.4)
    for vein in ("0,2 ~-48,40 -78,90", "-30,29 -52,22", "-48,50 -68,46", "-48,50 -38,80", "-62,67 -58,86"):
        c.fill(line(c.p, vein, 1.1), WOOD[2], 0.8, within=leaf)


def blue_cape(c: Canvas) -> None:
    hem = "~-80,100 -62,97 ~-46,110 -26,103 ~-4,110 10,102"
    cape = polygon(c.p, CAPE.format(hem=hem))
    _cloth(c, cape, BLUE)
    c.fill(line(c.p + 7j, "-96,82 " + hem, 2), "e6f2ff", within=cape)


def torn_cape(c: Canvas) -> None:
    cape = polygon(c.p, CAPE.format(hem="-102,104 -76,88 -72,112 -56,90 -44,114 -32,94 -16,112 -4,94"))
    _cloth(c, np.maximum(cape, -oval(c.p, -68 + 70j, 4.5, 7)), ("d8485a", "a11f3c", "641634"))


def royal_cape(c: Canvas) -> None:
    hem = "-104,98 ~-56,122 16,110"
    _cloth(c, polygon(c.p, CAPE.format(hem=hem)), VIOLET)
    for at in (-74 + 82j, -54 + 50j, -46 + 90j):
        c.fill(star(c.p, at, 6, 2.2, 4), GOLD[1])
    c.solid(line(c.p, hem, 7), PEARL, 4, 2.2)
    for at in (-95 + 102j, -73 + 109j, -50 + 113j, -26 + 114j, -2 + 112j):
        c.fill(oval(c.p, at, 1.6, 3), IRON[2])


ARMOURS = [tunic, plate, spiked_mail, gilded_plate]
BOOTS = [sandal, sabaton, fur_boot, winged_boot]
CAPES = [leaf_cape, blue_cape, torn_cape, royal_cape]
