"""The materials and ornaments that the knight's outfits share."""

from canvas import Canvas, Tones
from shapes import disc, polygon, star

STRAW = ("fff0ae", "edc866", "c4933c")
WOOD = ("d49c60", "a56c3e", "70452e")
LINEN = ("fbefd4", "e0c9a0", "b3936c")
STEEL = ("ffffff", "c3d1e2", "7f90b0")
BLUE = ("7fc0ff", "3a7de0", "274ea6")
IRON = ("8e8aa2", "56526c", "37324a")
CRIMSON = ("ff7d6e", "d62f40", "901c3a")
BONE = ("ffffff", "f7ebd0", "cdb28a")
GOLD = ("fff6b0", "ffcd3c", "dd8a1e")
CRYSTAL = ("f0ffff", "84ecfa", "35a6e6")
VIOLET = ("c08cff", "8648dc", "542c9e")
PEARL = ("ffffff", "f6f4ff", "bfbce6")


def studs(c: Canvas, places: list[complex], tones: Tones, size: float = 2.2) -> None:
    for at in places:
        c.solid(disc(c.p, at, size), tones, size * 0.6, 1)


def glint(c: Canvas, at: complex, size: float) -> None:
    c.fill(star(c.p, at, size, size * 0.25, 4), "ffffff")


def jewel(c: Canvas, at: complex, rx: float, ry: float) -> None:
    corners = [at - 1j * ry, at + rx, at + 1j * ry, at - rx]
    c.solid(polygon(c.p, corners), CRYSTAL, 1, 1.8, "1d2c5c")
    for i, colour in enumerate(["8ceeff", "2c8be0", "4cc4f4", "e4fdff"]):
        c.fill(polygon(c.p, [at, corners[i], corners[(i + 1) % 4]]), colour)
