"""A supersampled canvas that paints signed distances in a cartoon style: lit from the top left, with dark outlines."""

import numpy as np
from noise import Field, square
from paint import mix, rgb, step

INK = "3a2230"
Colour = str | Field
Tones = tuple[str, str, str]  # Light, middle, shadow.


class Canvas:
    def __init__(self, width: int, height: int, samples: int = 3) -> None:
        self.width, self.height, self.samples = width, height, samples
        uv = square(width * samples, height * samples)
        self.p = (uv[..., 0] * width + 1j * uv[..., 1] * height).astype(np.complex64)
        self.x, self.y = self.p.real, self.p.imag
        self.pixels = np.zeros((*self.p.shape, 4), np.float32)  # Premultiplied, so that averaging leaves no fringe.

    def wash(self, colour: Colour, amount: Field) -> None:
        over = np.ones_like(self.pixels)
        over[..., :3] = rgb(colour) if isinstance(colour, str) else colour
        self.pixels += (over - self.pixels) * amount[..., None]

    def cover(self, shape: Field, blur: float = 0) -> Field:
        edge = 0.6 / self.samples + blur
        return step(edge, -edge, shape)

    def fill(self, shape: Field, colour: Colour, opacity: float = 1, blur: float = 0,
             within: Field | None = None) -> None:
        self.wash(colour, opacity * self.cover(shape, blur) * (1 if within is None else self.cover(within)))

    def shifted(self, shape: Field, by: complex) -> Field:
        rows, columns = (np.clip(np.arange(size) - round(move * self.samples), 0, size - 1)
                         for size, move in zip(shape.shape, (by.imag, by.real)))
        return shape[np.ix_(rows, columns)]

    def solid(self, shape: Field, tones: Tones, depth: float = 4, outline: float = 2, ink: str = INK) -> None:
        """A rounded body. The outline lies outside `shape`; `depth` is how far the shading reaches in."""
        light, middle, shadow = tones
        if outline:
            self.fill(shape - outline, ink)
        colour = mix(rgb(middle), light, step(-1.1 * depth, 0.7 * depth, self.shifted(shape, depth * (0.4 + 0.9j))))
        colour = mix(colour, shadow, step(-0.45 * depth, 0.35 * depth, self.shifted(shape, depth * (-0.4 - 0.9j))))
        self.fill(shape, colour)

    def picture(self) -> Field:
        """Straight alpha, at one sample a texel."""
        texels = self.pixels.reshape(self.height, self.samples, self.width, self.samples, 4).mean((1, 3))
        alpha = texels[..., 3:]
        return np.where(alpha > 1 / 255, np.dstack([texels[..., :3] / np.maximum(alpha, 1e-6), alpha]), 0)
