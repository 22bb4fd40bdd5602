"""Saves a picture as an indexed PNG, at about a third of the size. Pillow's own RGBA quantiser leaves bands."""

from pathlib import Path

import numpy as np
from noise import Field
from numpy.typing import NDArray
from PIL import Image

COLOURS, ROUNDS = 255, 6  # One more entry is kept for clear texels.


def _clusters(colours: Field, weights: Field) -> tuple[Field, NDArray[np.intp]]:
    """K-means, seeded each time with the colour worst served. Returns the centres, and each colour's centre."""
    seeds, error = [], np.full(len(colours), 1e9)
    while len(seeds) < COLOURS and error.any():
        seeds.append(colours[(error * np.sqrt(weights)).argmax()])
        error = np.minimum(error, ((colours - seeds[-1]) ** 2).sum(1))
    centres = np.array(seeds)
    for _ in range(ROUNDS):
        # Whole numbers keep these sums exact, so every machine picks the same centres.
        nearest = ((centres**2).sum(1) - 2 * colours @ centres.T).argmin(1)
        for i in np.unique(nearest):
            centres[i] = np.round(np.average(colours[nearest == i], 0, weights[nearest == i]))
    return centres, nearest


def save_indexed(file: Path, picture: Field) -> None:
    texels = np.round(np.clip(picture, 0, 1) * 255)
    shown = texels[..., 3] > 0
    # Alpha counts fourfold, and opaque texels are set far apart so that none turns translucent.
    colours, which, counts = np.unique(texels[shown] * (1, 1, 1, 4), axis=0, return_inverse=True, return_counts=True)
    colours[:, 3] += 1000 * (colours[:, 3] == 1020)
    centres, nearest = _clusters(colours, counts * np.minimum(colours[:, 3], 1020))
    centres[:, 3] = np.minimum(np.round(centres[:, 3] / 4), 255)
    indices = np.zeros(shown.shape, np.uint8)
    indices[shown] = nearest[which.ravel()] + 1
    # Clear texels take the colour of the faintest ones, so that filtering adds no fringe.
    clear = [*centres[centres[:, 3].argmin(), :3], 0]
    image = Image.fromarray(indices)
    image.putpalette(np.vstack([clear, centres]).astype(np.uint8).tobytes(), "RGBA")
    image.save(file, optimize=True)
