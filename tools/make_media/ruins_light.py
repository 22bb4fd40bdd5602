"""Bakes dusk into vertices, by marching rays through a voxel copy of the level."""

import numpy as np
from lofts import unit, weld
from noise import Field, directions
from numpy.typing import ArrayLike, NDArray

SUN = unit((-0.9, 0.37, -0.26))
# Linear light.
SUNLIGHT, SKYLIGHT, BOUNCE = np.array([[1.75, 0.7, 0.17], [0.075, 0.095, 0.21], [0.018, 0.014, 0.02]])
FIRELIGHT, FIRE_REACH = np.array([6.5, 1.9, 0.3]), 8
VOXEL, LOW, HIGH = 0.125, np.array([-23.06, -0.44, -23.06]), np.array([23, 13, 23])
SAMPLES = 80  # For each triangle.


class Voxels:
    def __init__(self, corners: Field) -> None:
        self.solid = np.zeros(np.ceil((HIGH - LOW) / VOXEL).astype(int), bool)
        longest = np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2).max(1)
        steps = np.ceil(longest / VOXEL * 1.5).astype(int)
        for n in np.unique(steps):
            shares = np.array([(i, j, n - i - j) for i in range(n + 1) for j in range(n + 1 - i)]) / n
            self.solid.flat[self._index((shares @ corners[steps == n]).reshape(-1, 3))] = True

    def _index(self, points: Field) -> NDArray:
        return np.ravel_multi_index(((points - LOW) / VOXEL).astype(np.int32).T, self.solid.shape, "clip")

    def clear(self, starts: Field, ways: Field, reach: ArrayLike) -> NDArray:
        """Whether each ray goes `reach` without a hit."""
        reach = np.broadcast_to(reach, len(starts))
        clear, live = np.ones(len(starts), bool), np.flatnonzero(reach > 0)
        for distance in np.arange(0, reach.max(initial=0), 4 * VOXEL):
            points, stride = starts[live] + distance * ways[live], ways[live] * VOXEL * 0.8
            hit = np.any([self.solid.ravel()[self._index(points + i * stride)] for i in range(5)], 0)
            clear[live[hit]] = False
            live = live[~hit & (distance + 4 * VOXEL < reach[live]) & (points[:, 1] < HIGH[1])]
        return clear


def bake(points: Field, normals: Field, faces: NDArray, flames: ArrayLike) -> Field:
    """A vertex gets the mean light on the triangles around it, which keeps shadows' edges from stepping."""
    rng, voxels = np.random.default_rng(1), Voxels(points[faces])
    shares = rng.dirichlet((1, 1, 1), (len(faces), SAMPLES))
    facing = unit(shares @ normals[faces]).reshape(-1, 3)
    at = (shares @ points[faces]).reshape(-1, 3) + 1.6 * VOXEL * facing
    ways = unit(facing + 0.98 * directions(rng, len(at)))
    open_sky = voxels.clear(at, ways, 5)
    light = BOUNCE + open_sky[:, None] * (SKYLIGHT + 0.04 * np.maximum(ways @ SUN, 0)[:, None] * SUNLIGHT)
    slant = np.maximum(facing @ SUN, 0)
    light += (slant**0.75 * voxels.clear(at, np.broadcast_to(SUN, at.shape), 34 * (slant > 0)))[:, None] * SUNLIGHT
    for flame in np.add(flames, (0, 0.55, 0)):
        distance, towards = np.linalg.norm(flame - at, axis=1), unit(flame - at)
        glow = np.maximum((towards * facing).sum(1), 0)**0.6 * np.maximum(1 - distance / FIRE_REACH, 0)
        # Rays stop short, so that a brazier does not stand in its own shadow.
        seen = voxels.clear(at, towards, (distance - 1.9) * (glow > 0))
        light += (glow * seen / (1.5 + distance**2))[:, None] * FIRELIGHT
    same = weld(np.hstack([points, normals.round(2)]))
    sums, lit = np.zeros((len(points), 4)), np.hstack([light, np.ones((len(at), 1))])
    np.add.at(sums, same[faces], shares.swapaxes(1, 2) @ lit.reshape(len(faces), SAMPLES, 4))
    return sums[same, :3] / np.maximum(sums[same, 3:], 1e-9)
