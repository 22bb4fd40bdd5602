"""Paints the strokes of `letters` in gold, and writes them as a text BMFont."""

from pathlib import Path

import numpy as np
from canvas import Canvas
from letters import KERNING, STROKES
from noise import Field
from packing import pack, trim
from paint import ramp, save, step
from shapes import line, path

LINE_HEIGHT, BASE, SPACE = 56, 42, 14
RADIUS, OUTLINE = 3.4, 2.2
MARGIN = 6  # From the pen to the first centre line: room for the stroke and its outline.
BASELINE = 38.5  # Where the centre lines of the feet lie.


def _glyph(character: str) -> tuple[Field, int]:
    """The picture, a line high, and the advance."""
    strokes = [path(text).conj() + complex(MARGIN, BASELINE) for text in STROKES[character].split(";")]
    right = round(max(stroke.real.max() for stroke in strokes))
    c = Canvas(right + MARGIN + 1, LINE_HEIGHT)
    # A dot needs more weight than a line to look as heavy.
    shape = np.min([line(c.p, stroke, RADIUS + 0.5 * (len(stroke) == 1)) for stroke in strokes], 0)
    c.fill(np.minimum(shape, c.shifted(shape, 1.7j)) - OUTLINE, "4a2618")
    c.fill(shape, ramp(c.y, {7: "fffef4", 19: "fff3b8", 30: "ffd651", 43: "ffb22c"}))
    c.wash("dd7f1a", 0.6 * c.cover(shape) * step(-0.6, 0.6, c.shifted(shape, -1.4j)))
    c.wash("ffffff", 0.7 * c.cover(shape) * step(-0.6, 0.6, c.shifted(shape, 1.2j)))
    return c.picture(), right + 5


def write(file: Path) -> None:
    glyphs = {character: _glyph(character) for character in sorted(STROKES)}
    trimmed = {character: trim(picture) for character, (picture, _) in glyphs.items()}
    sheet, places = pack({character: piece for character, (piece, _, _) in trimmed.items()}, 512)
    page = file.with_suffix(".png")
    save(page, sheet)
    lines = [
        'info face="Marshlight Title" size=48 bold=1 italic=0 charset="" unicode=1 stretchH=100 smooth=1 aa=1 '
        "padding=0,0,0,0 spacing=2,2",
        f"common lineHeight={LINE_HEIGHT} base={BASE} scaleW={sheet.shape[1]} scaleH={len(sheet)} pages=1 packed=0",
        f'page id=0 file="{page.name}"',
        f"chars count={len(glyphs) + 1}",
        f"char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance={SPACE} page=0 chnl=15",
    ]
    for character, (piece, left, top) in trimmed.items():
        x, y = places[character]
        lines.append(f"char id={ord(character)} x={x} y={y} width={piece.shape[1]} height={len(piece)} "
                     f"xoffset={left} yoffset={top} xadvance={glyphs[character][1]} page=0 chnl=15")
    lines.append(f"kernings count={len(KERNING)}")
    lines += [f"kerning first={ord(a)} second={ord(b)} amount={amount}" for (a, b), amount in KERNING.items()]
    file.write_text("\n".join(lines) + "\n", newline="\n")
