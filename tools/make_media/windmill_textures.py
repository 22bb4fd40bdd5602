"""The windmill's tiling maps. The colours are pale, so that a material's factor can paint them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from noise import Field, square, tiled
from paint import mix, ramp, shade, step

UV = square(256, 256)
U, V = UV[..., 0], UV[..., 1]


@dataclass(frozen=True)
class Maps:
    colour: Field
    height: Field
    roughness: Field


def _staggered(rows: int, columns: int, seed: int) -> tuple[Field, Field, Field]:
    """For courses of cells: how far across and down its cell each texel is, and a random number for the cell."""
    row = (V * rows).astype(int)
    along = U * columns + row % 2 / 2
    tones = np.random.default_rng(seed).random((rows, columns))
    return along % 1, V * rows % 1, tones[row, along.astype(int) % columns]


def _stone() -> Maps:
    across, down, tone = _staggered(6, 4, 1)
    grain = tiled(UV, 8, 2, 4)
    height = step(1, 0.72, (abs(2 * across - 1)**8 + abs(2 * down - 1)**5)**0.2 + 0.06 * grain)
    colour = shade(ramp(tone, {0: "a8a4a8", 0.5: "ccc0b0", 1: "e8d8c0"}), 1 + 0.07 * grain)
    return Maps(mix(colour, "7c7468", step(0.3, 0, height)), 1.5 * height + 0.3 * grain, 1 - 0.3 * height)


def _shingles() -> Maps:
    across, down, tone = _staggered(6, 6, 3)
    past_edge = down - 1 + 0.45 * abs(2 * across - 1)**3
    on_tile = step(0.02, -0.08, past_edge)
    light = (0.78 + 0.22 * tone) * (0.68 + 0.32 * step(0, 0.5, down)) * (0.6 + 0.4 * on_tile)
    return Maps(np.dstack([light] * 3), 2 * down * on_tile, 0.9 - 0.4 * on_tile * tone)


def _planks() -> Maps:
    grain = tiled(UV, (32, 2), 4, 3)
    on_plank = step(0.5, 0.42, abs(U * 6 % 1 - 0.5))
    tone = np.random.default_rng(5).random(6)[(U * 6).astype(int)]
    light = (0.85 + 0.1 * tone + 0.08 * grain) * (0.6 + 0.4 * on_plank)
    return Maps(np.dstack([light] * 3), on_plank + 0.25 * grain, 0.7 + 0.2 * grain)


def _mottle() -> Maps:
    grain = tiled(UV, 5, 6, 5, 0.65)
    return Maps(np.dstack([0.92 + 0.08 * grain] * 3), 0.7 * grain, 0.95 + 0 * grain)


# Name: the side of one tile in the model's units, and the maps.
TEXTURES: dict[str, tuple[float, Callable[[], Maps]]] = {
    "stone": (1.7, _stone),
    "shingles": (1.7, _shingles),
    "planks": (1.3, _planks),
    "mottle": (3.5, _mottle),
}
