"""The six wares of the night market. Each has a clear margin, for the importer to trim."""

import numpy as np
from canvas import INK, Canvas
from noise import Field
from paint import ramp
from props import BARK, GOLD
from shapes import box, disc, line, oval, polygon, star, turn, union

SIZE = 96
IRON = ("9aa3c0", "5f6788", "3f4464")
CREAM = ("fffdf0", "f6e6c4", "d3b48e")


def lantern() -> Field:
    c = Canvas(SIZE, SIZE)
    c.solid(np.abs(disc(c.p, 48 + 17j, 8)) - 1.6, GOLD, 1.5)
    glass = polygon(c.p, "30,36 66,36 62,76 34,76", 2)
    c.solid(glass, IRON)
    c.fill(glass + 3, ramp(np.abs(c.p - 48 - 60j), {4: "fffbd8", 14: "ffd964", 28: "f28a2a"}))
    c.solid(polygon(c.p, "48,46 ~58,60 ~54,69 48,69 ~42,69 ~38,60 48,46"), ("ffffff", "ffffff", "fff0a0"), 3, 1.2,
            "ffa62c")
    c.solid(polygon(c.p, "42,24 54,24 71,37 25,37", 1.5), IRON, 3)
    c.solid(box(c.p, 48 + 80j, 20, 4.5, 3), IRON, 3)
    return c.picture()


def potion() -> Field:
    c = Canvas(SIZE, SIZE)
    c.solid(box(c.p, 48 + 18j, 7, 8, 3), BARK, 3)
    flask = union(disc(c.p, 48 + 60j, 26), box(c.p, 48 + 32j, 8, 10), melt=2)
    c.solid(flask, ("ffffff", "d5ecf7", "9fc0dc"))
    c.solid(np.maximum(flask + 3, 51 + 2 * np.sin(c.x / 6) - c.y), ("f5a8ff", "bb55ee", "7531c2"), 6, 0)
    for at, radius in [(56 + 63j, 4), (45 + 72j, 2.5), (53 + 45j, 2.2), (48 + 37j, 1.5)]:
        c.fill(disc(c.p, at, radius), "e9a8ff")
    c.solid(box(c.p, 48 + 25j, 12, 3, 3), ("ffffff", "d5ecf7", "9fc0dc"), 2)
    c.fill(line(c.p, "36,46 ~28,53 29,63", 2.2), "ffffff", 0.85)
    return c.picture()


def mushroom() -> Field:
    c = Canvas(SIZE, SIZE)
    c.solid(polygon(c.p, "40,50 56,50 ~57,66 ~66,84 48,84 ~30,84 ~39,66 40,50"), CREAM, 5)
    cap = polygon(c.p, "48,15 ~74,15 ~92,58 48,58 ~4,58 ~22,15 48,15")
    c.solid(cap, ("ff9d86", "ee4a48", "b02648"), 7)
    for at, radius in [(35 + 29j, 7), (60 + 26j, 5), (52 + 44j, 7), (75 + 42j, 6), (23 + 46j, 5)]:
        c.fill(oval(c.p, at, radius, radius * 0.8), "fff4dc", within=cap)
    for x in (41, 55):
        c.fill(line(c.p, f"{x},69 {x},76", 0.7), "c9a67e")
    return c.picture()


def lily() -> Field:
    c = Canvas(SIZE, SIZE)
    pad = np.maximum(oval(c.p, 48 + 68j, 38, 14), -polygon(c.p, "54,70 78,86 60,88"))
    c.solid(pad, ("a5ec84", "4fb862", "2b8058"))
    for angle, length in [(-76, 18), (76, 18), (-20, 23), (20, 23), (-48, 20), (48, 20), (0, 18)]:
        q = (c.p - 48 - 66j) * turn(-angle) + 1j * length
        radius = (length**2 + 81) / 18
        petal = np.maximum(disc(q, radius - 9, radius), disc(q, 9 - radius, radius))
        c.fill(petal - 1.7, "6e2450")
        c.fill(petal, ramp(q.imag / length, {-1: "ff6fae", -0.1: "ffc4de", 0.8: "fffaf4"}))
    c.solid(oval(c.p, 48 + 63j, 8, 5), GOLD, 2, 1.4, "a35f16")
    return c.picture()


def fish() -> Field:
    c = Canvas(SIZE, SIZE)
    q = (c.p - 48 - 50j) * turn(-20)
    for fin in ("18,0 37,-17 ~30,0 37,15", "-14,-15 ~0,-32 14,-22 11,-8", "-4,14 8,25 11,10"):
        c.solid(polygon(q, fin, 1), ("ffd98a", "ff9a3c", "dd6428"), 3)
    body = polygon(q, "-38,1 ~-28,-20 ~6,-21 26,0 ~6,21 ~-28,19 -38,1", 1)
    c.solid(body, ("b6f6ee", "3fbccb", "2a78ac"), 6)
    for at in (-8 - 6j, -8 + 5j, 1 - 1j, 9 - 5j, 9 + 4j):
        c.fill(np.maximum(np.abs(disc(q, at, 4.5)) - 0.7, (at - q).real + 1), "d8fff8", 0.8, within=body + 2)
    c.solid(disc(q, -23 - 4j, 4.6), ("ffffff", "ffffff", "d8e4f0"), 1, 1.2)
    c.fill(disc(q, -24 - 4j, 2.5), INK)
    c.fill(line(q, "-36,4 ~-32,8 -28,6", 0.8), INK)
    return c.picture()


def wisp() -> Field:
    c = Canvas(SIZE, SIZE)
    jar = box(c.p, 48 + 56j, 25, 29, 12)
    c.solid(jar, ("b9e9ea", "7fbcc8", "5a8aa8"), 3)
    c.fill(jar + 3, ramp(np.abs(c.p - 48 - 62j), {6: "7df0c0", 19: "268a88", 32: "1d3c62"}))
    flame = polygon(c.p, "53,38 ~50,47 ~64,58 ~59,75 48,75 ~36,75 ~33,56 ~44,42 53,38")
    c.solid(flame, ("ffffff", "e2ffe0", "98f5bc"), 4, 0)
    for x in (43, 53):
        c.fill(oval(c.p, x + 63j, 1.7, 2.6), "1d4c5c")
    c.fill(star(c.p, 63 + 43j, 4.5, 1.3, 4), "e2ffe0")
    c.fill(line(c.p, "33,37 ~29,40 29,50", 1.6), "ffffff", 0.7)
    c.solid(box(c.p, 48 + 21j, 20, 7, 3), BARK, 3)
    c.solid(box(c.p, 48 + 28j, 22, 2, 2), CREAM, 1, 1.5)
    return c.picture()


# The title and price of each, by the function that draws it.
GOODS = {lantern: ("Bog Lantern", 25), potion: ("Mist Potion", 18), mushroom: ("Toadstool", 6),
         lily: ("Moon Lily", 12), fish: ("Reed Perch", 9), wisp: ("Will-o'-the-Wisp", 40)}
