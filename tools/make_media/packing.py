"""Trims pictures and packs them into a sheet."""

import numpy as np
from noise import Field

PADDING = 2


def trim(picture: Field) -> tuple[Field, int, int]:
    """The part that shows, with its left and top."""
    rows, columns = np.nonzero(picture[..., 3])
    return picture[rows.min():rows.max() + 1, columns.min():columns.max() + 1], int(columns.min()), int(rows.min())


def pack(pictures: dict[str, Field], width: int) -> tuple[Field, dict[str, tuple[int, int]]]:
    """Tallest first, each as near the top as it fits. Returns the sheet and each picture's (x, y)."""
    skyline, places = np.full(width, PADDING), {}
    for name in sorted(pictures, key=lambda name: -len(pictures[name])):
        h, w = pictures[name].shape[:2]
        floors = np.lib.stride_tricks.sliding_window_view(skyline[PADDING:], w + PADDING).max(1)
        x, y = int(floors.argmin()) + PADDING, int(floors.min())
        skyline[x:x + w + PADDING] = y + h + PADDING
        places[name] = x, y
    sheet = np.zeros((-(-skyline.max() // 4) * 4, width, 4))
    for name, (x, y) in places.items():
        h, w = pictures[name].shape[:2]
        sheet[y:y + h, x:x + w] = pictures[name]
    return _bleed(sheet), places


def _bleed(sheet: Field) -> Field:
    """Gives clear texels their neighbours' colour, or filtering straight alpha would darken every edge."""
    weighted = np.dstack([sheet[..., :3] * sheet[..., 3:], sheet[..., 3]])
    around = sum(np.roll(weighted, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
    clear = sheet[..., 3] == 0
    sheet[clear, :3] = (around[..., :3] / np.maximum(around[..., 3:], 1e-9))[clear]
    return sheet
