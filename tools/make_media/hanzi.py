"""A TrueType font of a few Chinese characters and no Latin ones, to show font fallback."""

from pathlib import Path

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables._g_l_y_f import Glyph, flagOverlapSimple
from shapes import Points, path, turn

FAMILY = "Marshlight Hanzi"
EM, ASCENT, RADIUS = 1000, 880, 36
# Centre lines in the notation of `shapes.path`, on a square of 100 with y down.
STROKES = {
    "山": "50,10 50,85; 16,33 16,85 84,85; 84,33 84,90",
    "上": "46,10 46,87; 46,43 83,43; 8,87 92,87",
    "有": "9,23 91,23; 44,8 ~33,42 8,60; 31,41 31,92; 31,41 78,41 78,85 ~78,92 64,91; 31,57 78,57; 31,73 78,73",
    "日": "23,13 23,90; 23,13 77,13 77,90; 23,48 77,48; 23,84 77,84",
    "月": "28,12 28,50 ~28,77 12,91; 28,12 78,12 78,83 ~78,91 61,90; 28,36 78,36; 28,60 78,60",
    "水": "50,8 50,83 ~50,92 35,90; 10,33 36,33 ~30,63 8,80; 85,23 ~75,36 62,45; 52,26 ~63,65 92,80",
    "火": "23,28 ~21,42 14,53; 84,26 ~79,40 70,51; 49,9 49,36 ~47,76 10,90; 50,45 ~59,79 91,90",
    "木": "10,30 90,30; 50,8 50,92; 48,32 ~34,62 8,78; 52,32 ~66,62 92,78",
    "中": "15,28 15,68; 15,28 85,28 85,68; 15,63 85,63; 50,8 50,92",
    "文": "46,8 53,21; 9,27 91,27; 73,27 ~61,77 10,90; 27,28 ~39,77 91,90",
    "字": "47,7 52,17; 13,35 13,21 87,21 87,35; 29,39 71,39 51,54 51,84 ~51,92 36,91; 9,65 91,65",
    "不": "10,15 90,15; 58,15 ~42,48 8,66; 50,34 50,92; 62,42 ~78,52 90,65",
    "用": "21,13 21,54 ~21,78 9,91; 21,13 85,13 85,83 ~85,91 71,90; 21,37 85,37; 21,61 85,61; 52,13 52,89",
    "空": "47,7 52,17; 12,34 12,21 88,21 88,34; 40,33 ~30,45 15,51; 60,33 ~74,41 85,50; 23,61 77,61; 50,61 50,88;"
          "10,88 90,88",
    "白": "49,7 42,24; 20,25 20,91; 20,25 80,25 80,91; 20,54 80,54; 20,85 80,85",
    "也": "7,49 81,28 ~81,52 ~78,68 65,66; 52,8 52,69; 26,19 26,77 ~26,88 38,88 78,88 ~90,88 91,74",
    "可": "8,15 92,15; 77,15 77,82 ~77,91 59,90; 21,36 21,72; 21,36 55,36 55,66; 21,66 55,66",
    "以": "17,15 17,76 42,61; 39,17 ~48,27 53,39; 79,11 ~78,50 ~68,77 41,91; 71,63 ~84,75 92,89",
    "分": "37,11 ~27,34 8,47; 62,10 ~73,34 92,46; 25,50 74,50 ~74,76 ~71,92 55,90; 44,50 ~41,80 14,91",
    "行": "33,9 ~24,22 10,30; 35,33 ~25,50 7,61; 24,48 24,92; 47,17 88,17; 42,44 93,44; 73,44 73,83 ~73,92 57,90",
    "一": "8,49 92,49",
    "二": "19,25 81,25; 8,79 92,79",
    "三": "14,17 86,17; 21,49 79,49; 8,84 92,84",
    "人": "49,10 49,26 ~46,71 9,89; 50,33 ~58,73 91,89",
    "大": "10,36 90,36; 49,9 49,34 ~46,76 10,90; 51,39 ~60,77 91,90",
    "小": "50,9 50,82 ~50,91 34,90; 26,34 ~21,56 9,72; 73,33 ~85,52 91,72",
    "天": "16,16 84,16; 9,45 91,45; 49,16 49,42 ~46,78 10,90; 51,48 ~61,79 91,90",
    "下": "8,15 92,15; 46,15 46,92; 55,38 ~70,46 82,58",
}


def _circle(centre: complex, radius: float) -> Points:
    return np.array([centre + radius * turn(-15 * i) for i in range(24)])


def _outline(run: Points) -> Points:
    """Up one side of a smooth line and back down the other, clockwise, with round ends."""
    along = np.gradient(run)
    left = 1j * RADIUS * along / np.abs(along)
    cap = np.array([turn(-22.5 * i) for i in range(1, 8)])
    return np.concatenate([run + left, run[-1] + left[-1] * cap, (run - left)[::-1], run[0] - left[0] * cap])


def _contours(strokes: str) -> list[Points]:
    contours = []
    for text in strokes.split(";"):
        points = path(text).conj() * EM / 100 + 1j * ASCENT
        # A stroke is cut at its corners, where the round ends then make the joint.
        steps = np.diff(points)
        cuts = [0, *np.flatnonzero(np.abs(np.angle(steps[1:] / steps[:-1])) > 0.5) + 1, len(steps)]
        contours += [_outline(points[a:b + 1]) for a, b in zip(cuts, cuts[1:])]
    return contours


def _glyph(contours: list[Points]) -> Glyph:
    pen = TTGlyphPen(None)
    for contour in contours:
        for i, point in enumerate(contour):
            (pen.lineTo if i else pen.moveTo)((round(point.real), round(point.imag)))
        pen.closePath()
    glyph = pen.glyph()
    glyph.flags[0] |= flagOverlapSimple
    return glyph


def write(file: Path) -> None:
    shapes = {character: _contours(strokes) for character, strokes in STROKES.items()}
    shapes["，"] = [_circle(230 + 120j, 72), *_contours("26.5,77 ~26,88 18,93")]
    shapes["。"] = [_circle(240 + 90j, 135), _circle(240 + 90j, 75)[::-1]]
    names = {character: f"uni{ord(character):04X}" for character in sorted(shapes)}
    frame = [np.array([150 - 20j, 150 + 780j, 850 + 780j, 850 - 20j]),
             np.array([210 + 40j, 790 + 40j, 790 + 720j, 210 + 720j])]
    glyphs = {".notdef": _glyph(frame)} | {name: _glyph(shapes[character]) for character, name in names.items()}
    font = FontBuilder(EM)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(character): name for character, name in names.items()})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({name: (EM, glyph.xMin) for name, glyph in glyphs.items()})
    font.setupHorizontalHeader(ascent=ASCENT, descent=ASCENT - EM)
    font.setupNameTable({"familyName": FAMILY, "styleName": "Regular", "fullName": FAMILY, "version": "Version 1.0",
                         "uniqueFontIdentifier": FAMILY, "psName": "MarshlightHanzi-Regular"})
    font.setupOS2(sTypoAscender=ASCENT, sTypoDescender=ASCENT - EM, sTypoLineGap=0, usWinAscent=ASCENT,
                  usWinDescent=EM - ASCENT, fsType=0, fsSelection=0x40)
    font.setupPost()
    # A fixed date (2020, in seconds from 1904) makes every run write the same bytes.
    font.updateHead(created=3660681600, modified=3660681600)
    font.font.recalcTimestamp = False
    font.save(file)
