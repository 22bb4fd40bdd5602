"""Seeded gradient noise, and the coordinate grids to sample it on."""

import itertools

import numpy as np
from numpy.typing import ArrayLike, NDArray

Field = NDArray[np.floating]


def perlin(points: Field, seed: int, period: ArrayLike = 256) -> Field:
    """Noise in about -1..1 at 2D or 3D points (last axis), repeating every `period` units."""
    rng = np.random.default_rng(seed)
    dims = points.shape[-1]
    shuffle = rng.permutation(256)
    gradients = rng.normal(size=(dims, 256))
    gradients = (gradients / np.linalg.norm(gradients, axis=0)).astype(np.float32)
    axes = []
    for x, repeat in zip(np.moveaxis(points, -1, 0), np.broadcast_to(period, dims)):
        cell = np.floor(x).astype(np.int32)
        t = (x - cell).astype(np.float32)
        fade = t * t * t * (t * (t * 6 - 15) + 10)
        axes.append([(cell % repeat, t, 1 - fade), ((cell + 1) % repeat, t - 1, fade)])
    total = np.zeros(points.shape[:-1], np.float32)
    for corner in itertools.product(*axes):
        key, weight = 0, 1.6
        for cell, _, share in corner:
            key, weight = shuffle[(key + cell) & 255], weight * share
        total += weight * sum(gradient[key] * offset for gradient, (_, offset, _) in zip(gradients, corner))
    return total


def fbm(points: Field, seed: int, octaves: int = 5, gain: float = 0.5) -> Field:
    """Octaves of noise, each shifted so that their lattices do not line up."""
    return sum(gain**i * perlin(points * 2**i + 0.37 * (i + 1), seed * 16 + i) for i in range(octaves))


def tiled(uv: Field, cells: int | tuple[int, int], seed: int, octaves: int = 4, gain: float = 0.5) -> Field:
    """Like `fbm`, but repeating on the unit square, with `cells` features along each side."""
    periods = [np.array(cells) * 2**i for i in range(octaves)]
    return sum(gain**i * perlin(uv * period + 0.37 * i, seed * 16 + i, period) for i, period in enumerate(periods))


def warp(points: Field, seed: int, octaves: int = 3) -> Field:
    """A noise vector for each point: added to coordinates, it turns blobs into swirls."""
    return np.stack([fbm(points, seed * 7 + axis, octaves) for axis in range(points.shape[-1])], -1)


def square(width: int, height: int) -> Field:
    """Texel centres in 0..1, from the top left."""
    return np.stack(np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height), -1)


def sphere(width: int) -> Field:
    """The unit direction (Y up) of each texel of an equirectangular map."""
    u, v = np.moveaxis(square(width, width // 2), -1, 0)
    ring = np.sin(v * np.pi)
    return np.stack([ring * np.cos(u * 2 * np.pi), np.cos(v * np.pi), ring * np.sin(u * 2 * np.pi)], -1)


def directions(rng: np.random.Generator, count: int) -> Field:
    """Unit vectors spread at random over the sphere."""
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
