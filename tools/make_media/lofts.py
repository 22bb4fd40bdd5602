"""Surfaces as grids of points. Seen from the front, columns run to the right and rows run upwards."""

import numpy as np
from noise import Field
from numpy.typing import ArrayLike, NDArray


def unit(vectors: ArrayLike) -> Field:
    return np.asarray(vectors) / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def rotation(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Field:
    """Degrees about Z (roll), then X (pitch), then Y (yaw)."""
    (cx, cy, cz), (sx, sy, sz) = (wave(np.radians([pitch, yaw, roll])) for wave in (np.cos, np.sin))
    return (np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]) @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
            @ np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]))


def spin(profile: ArrayLike, sides: int, start: float = -180, end: float = 180) -> Field:
    """Turns (radius, y) pairs about Y. Angle 0 is +Z."""
    radius, y = np.asarray(profile, float).T[..., None]
    angle = np.radians(np.linspace(start, end, sides + 1))
    return np.stack([radius * np.sin(angle), y + 0 * angle, radius * np.cos(angle)], -1)


def ball(at: ArrayLike, radii: ArrayLike, sides: int, rows: int, pitch: float = 0, yaw: float = 0) -> Field:
    angle = np.linspace(0, np.pi, rows + 1)
    return spin(np.stack([np.sin(angle), -np.cos(angle)], -1), sides) @ rotation(pitch, yaw).T * radii + at


def tube(path: ArrayLike, sides: int, across: ArrayLike = (1, 0, 0)) -> Field:
    """Rings around (x, y, z, radius) points. The path must never run along `across`."""
    centres, radii = np.split(np.asarray(path, float), [3], 1)
    along = unit(np.gradient(centres, axis=0))
    front = unit(np.cross(across, along))
    angle = np.linspace(-np.pi, np.pi, sides + 1)[:, None]
    rings = np.cross(along, front)[:, None] * np.sin(angle) + front[:, None] * np.cos(angle)
    return centres[:, None] + radii[:, None] * rings


def _crosses(corners: Field) -> Field:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def triangles(grid: Field) -> NDArray:
    """Indices into the flattened grid, without the triangles that collapse at a pole."""
    index = np.arange(grid[..., 0].size).reshape(grid.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return faces[np.linalg.norm(_crosses(grid.reshape(-1, 3)[faces]), axis=1) > 1e-9]


def weld(rows: Field) -> NDArray:
    """A number for each row, the same for rows that nearly agree."""
    return np.unique(np.round(rows * 2000).astype(int), axis=0, return_inverse=True)[1].ravel()


def normals(grid: Field) -> Field:
    """Smooth across seams and poles."""
    points, faces = grid.reshape(-1, 3), triangles(grid)
    same, sums = weld(points), np.zeros_like(points)
    np.add.at(sums, same[faces], _crosses(points[faces])[:, None])
    return unit(sums[same])
