"""The knight's four helmets, drawn about the neck. All end at the brow, behind the eyes."""

import numpy as np
from canvas import Canvas
from knight_tones import BLUE, BONE, CRIMSON, GOLD, IRON, PEARL, STEEL, STRAW, VIOLET, glint, jewel, studs
from shapes import disc, line, oval, polygon, turn

DOME = "-58,-60 ~-63,-122 2,-124 ~62,-122 66,-68 ~0,-78 -58,-60"
BROW = "-57,-62 ~0,-80 64,-70"


def straw_hat(c: Canvas) -> None:
    p = (c.p + 80j) * turn(8) - 80j
    c.fill(line(p, "-46,-70 ~-52,-26 -26,-3", 1.5), "70452e")
    hat = polygon(p, "-86,-80 ~-38,-104 -2,-146 ~36,-104 88,-80 ~76,-64 ~-74,-62 -86,-80", 2)
    c.solid(hat, STRAW, 8, 2.6)
    c.fill(np.abs(np.angle((p + 2 + 156j) / 1j, deg=True) % 11 - 5.5) - 0.5, STRAW[2], 0.6, within=hat + 1)
    c.fill(line(p, "-86,-83 ~-70,-70 ~72,-72 88,-83", 0.9), "a4722e", within=hat)
    c.solid(np.maximum(hat, line(p, "-36,-118 ~-2,-104 34,-118", 4.5)), ("ff9a72", "e2603e", "b03c30"), 2, 1.4)
    c.solid(line(p, "-20,-116 ~-28,-136 -44,-148", 1.2), ("8bd85e", "52b24c", "32884a"), 1, 1.3)
    c.solid(line(p, "-40,-145 -54,-155", 4.6), ("bd8752", "8a5434", "66402e"), 3, 2)


def plumed_helm(c: Canvas) -> None:
    p = c.p
    plume = polygon(p, "2,-128 ~8,-166 ~-44,-170 ~-78,-146 -86,-112 -71,-122 -68,-104 ~-56,-126 -47,-130 "
                       "-46,-120 ~-24,-146 -8,-126", 1)
    c.solid(plume, BLUE, 7, 2.4)
    for barb in ("-3,-138 ~-14,-164 -58,-142", "-24,-146 ~-44,-144 -62,-124"):
        c.fill(line(p, barb, 0.9), BLUE[2], 0.7)
    c.solid(line(p, "-2,-122 -3,-131", 6), GOLD, 3)
    c.solid(polygon(p, "-58,-66 -28,-70 ~-30,-46 -42,-38 -68,-32 ~-60,-46 -58,-66", 1), STEEL, 5, 2.4)
    dome = polygon(p, DOME)
    c.solid(dome, STEEL, 11, 2.6)
    c.solid(np.maximum(dome, line(p, "0,-128 ~26,-114 29,-74", 5)), BLUE, 3, 1.4)
    c.fill(line(p, "-44,-90 ~-39,-107 -22,-112", 2.6), "ffffff", 0.9)
    c.solid(line(p, BROW, 6), BLUE, 3)
    studs(c, [-51 - 64j, -38 - 67j, -25 - 70j, -46 - 46j], STEEL, 2.5)


def horned_helm(c: Canvas) -> None:
    p = c.p
    c.solid(polygon(p, "40,-110 ~70,-114 68,-154 ~98,-110 56,-88", 1), BONE, 6, 2.4)
    c.solid(polygon(p, "-58,-66 -26,-70 -31,-50 -40,-54 -47,-36 -55,-44 -70,-30", 1), IRON, 4, 2.4)
    for spike in ("-18,-120 -14,-140 -2,-122", "-2,-122 10,-150 18,-120", "18,-120 33,-134 33,-113"):
        c.solid(polygon(p, spike, 1), IRON, 3, 2.2)
    dome = polygon(p, DOME)
    c.solid(dome, CRIMSON, 11, 2.6)
    c.solid(np.maximum(dome, line(p, "6,-128 ~26,-114 29,-74", 6)), IRON, 3, 1.4)
    studs(c, [15 - 118j, 22 - 107j, 26 - 96j], STEEL)
    c.solid(line(p, BROW, 7), IRON, 4)
    studs(c, [-52 - 64j, -39 - 67j, -26 - 70j], STEEL, 2.6)
    c.solid(oval((p + 41 + 95j) * turn(-35), 0, 9, 16), IRON, 3)
    horn = polygon(p, "-35,-105 ~-70,-116 -66,-160 ~-106,-106 -50,-85 ~-38,-90 -35,-105", 1)
    c.solid(horn, BONE, 6, 2.4)
    for ring in ("-50,-113 ~-52,-98 -63,-88", "-60,-122 ~-66,-110 -78,-104"):
        c.fill(line(p, ring, 0.9), BONE[2], within=horn)


def winged_crown(c: Canvas) -> None:
    p = c.p
    c.solid(oval(p, 2 - 100j, 50, 34), VIOLET, 10, 2.4)
    crown = polygon(p, "-56,-62 -62,-122 -42,-102 -27,-136 -8,-106 18,-140 40,-106 56,-132 58,-104 73,-118 64,-68", 1)
    c.solid(crown, GOLD, 7, 2.6)
    c.fill(line(p, "-56,-84 ~0,-102 66,-92", 0.9), GOLD[2], within=crown)
    studs(c, [-62 - 124j, -27 - 138j, 56 - 134j, 74 - 120j], PEARL, 4.5)
    jewel(c, 18 - 146j, 11, 20)
    jewel(c, 24 - 106j, 6, 8)
    c.solid(line(p, BROW, 6), GOLD, 4)
    for angle, length in [(172, 36), (196, 46), (220, 54)]:
        c.solid(oval((p + 46 + 68j) * turn(-angle), length / 2 + 2, length / 2, 8), PEARL, 4, 2)
    c.solid(disc(p, -45 - 67j, 12), GOLD, 4)
    jewel(c, -45 - 67j, 6, 7)
    glint(c, 12 - 152j, 9)


HELMETS = [straw_hat, plumed_helm, horned_helm, winged_crown]
