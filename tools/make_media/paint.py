"""Colour helpers. A picture is a float array of sRGB values in 0..1."""

from pathlib import Path

import numpy as np
from noise import Field
from numpy.typing import ArrayLike
from PIL import Image


def rgb(code: str) -> Field:
    return np.array(list(bytes.fromhex(code))) / 255


def to_linear(srgb: ArrayLike) -> Field:
    """The amounts of light that sRGB values stand for."""
    srgb = np.asarray(srgb)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055)**2.4)


def step(low: float, high: float, x: ArrayLike) -> Field:
    """Smoothly 0 at `low` and 1 at `high`; the two may come in either order."""
    t = np.clip((np.asarray(x) - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def ramp(x: Field, stops: dict[float, str]) -> Field:
    colours = np.array([rgb(code) for code in stops.values()])
    return np.stack([np.interp(x, list(stops), channel) for channel in colours.T], -1)


def mix(under: Field, over: Field | str, amount: Field) -> Field:
    return under + ((rgb(over) if isinstance(over, str) else over) - under) * amount[..., None]


def shade(picture: Field, light: Field) -> Field:
    return picture * light[..., None]


def relief(height: Field, strength: float) -> Field:
    """Brightness of a height map lit from the top left. It wraps, so tiles stay seamless."""
    slope = sum(np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (0, 1))
    return 1 + 0.45 * np.tanh(slope * strength)


def normal_map(height: Field, strength: float) -> Field:
    """The tangent-space normals of a height map, with green up. It wraps, so tiles stay seamless."""
    down, right = (strength * (np.roll(height, -1, axis) - np.roll(height, 1, axis)) for axis in (0, 1))
    normals = np.dstack([-right, down, np.ones_like(height)])
    return 0.5 + 0.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True)


def save(path: Path, picture: Field) -> None:
    image = Image.fromarray(np.round(np.clip(picture, 0, 1) * 255).astype(np.uint8))
    # Full-resolution chroma keeps the colour of stars and coasts; PNG ignores these two options.
    image.save(path, quality=90, subsampling=0, optimize=True)
