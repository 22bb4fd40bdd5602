"""The solids that the ruins are built from, cut finely enough to hold baked light."""

from dataclasses import dataclass

import numpy as np
from lofts import ball, normals, rotation, spin, triangles
from noise import Field, perlin
from numpy.typing import ArrayLike, NDArray
from ruins_textures import TEXTURES

WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Patch:
    material: str
    points: Field
    normals: Field
    uvs: Field
    faces: NDArray
    tint: ArrayLike
    glows: bool


def cuts(low: float, high: float, cell: float) -> Field:
    """The ends, and the multiples of `cell` well between them, so that neighbours share vertices."""
    inner = np.arange(np.ceil(low / cell + 0.3), np.floor(high / cell - 0.3) + 1) * cell
    return np.array([low, *inner, high])


class Site:
    def __init__(self) -> None:
        self.patches: list[Patch] = []

    def surface(self, material: str, grid: Field, uvs: Field | None = None, tint: ArrayLike = WHITE,
                glows: bool = False) -> None:
        """Without `uvs`, the texture is projected along the axis that the surface most nearly faces."""
        points, outward = grid.reshape(-1, 3), normals(grid)
        if uvs is None:
            plane = [[2, 1], [0, 2], [0, 1]][abs(outward).sum(0).argmax()]
            uvs = -points[:, plane] / TEXTURES[material][0]
        self.patches.append(Patch(material, points, outward, uvs.reshape(-1, 2), triangles(grid), tint, glows))

    def wrap(self, material: str, grid: Field, tint: ArrayLike = WHITE) -> None:
        """A surface of closed rings, with a whole number of tiles around it."""
        size = TEXTURES[material][0]
        around = max(1, round(np.linalg.norm(np.diff(grid, axis=1), axis=2).sum(1).max() / size))
        up = np.cumsum([0, *np.linalg.norm(np.diff(grid, axis=0), axis=2).mean(1)]) / size
        self.surface(material, grid, np.dstack(np.meshgrid(np.linspace(0, around, grid.shape[1]), -up)), tint)

    def box(self, material: str, low: ArrayLike, high: ArrayLike, cell: float = 1.25, top: str = "",
            coarse: str = "", omit: str = "y", yaw: float = 0, tint: ArrayLike = WHITE) -> None:
        """The faces are named xyz on the low sides and XYZ on the high. A coarse one is a single quad.

        `tint` spares the top.
        """
        ends = np.array([low, high], float)
        for face, name in enumerate("xyzXYZ"):
            if name in omit:
                continue
            axis, end = face % 3, face // 3
            a, b = (axis + 1) % 3, (axis + 2) % 3
            u, v = np.meshgrid(*(ends[:, i] if name in coarse else cuts(*ends[:, i], cell) for i in (a, b)))
            grid = np.roll(np.dstack([0 * u + ends[end, axis], u, v]), axis, 2)[::2 * end - 1]
            grid = (grid - ends.mean(0)) @ rotation(0, yaw).T + ends.mean(0)
            self.surface(top if top and name == "Y" else material, grid, tint=WHITE if name == "Y" else tint)

    def block(self, x: float, y: float, z: float, side: float, height: float, yaw: float = 0, omit: str = "y") -> None:
        self.box("rock", (x - side / 2, y, z - side / 2), (x + side / 2, y + height, z + side / 2), 99,
                 coarse="xyzXYZ", omit=omit, yaw=yaw)

    def column(self, x: float, y: float, z: float, height: float, broken: bool = False) -> None:
        self.block(x, y, z, 1.4, 0.35)
        levels = np.linspace(0.6, height - 0.6 * (not broken), max(2, round(height / 1.3)))
        shaft = [(0.64, 0.35), *((0.52 - 0.016 * level, level) for level in levels)]
        grid = spin([*shaft, (0, height - 0.1) if broken else (0.66, height - 0.3)], 9)
        if broken:
            grid[-2, :, 1] += 0.4 * perlin(grid[-2] * 2 + (x, 0.3, z), 5)
        else:
            self.block(x, y + height - 0.3, z, 1.4, 0.3, omit="")
        self.wrap("fluted", grid + (x, y, z))

    def arch(self, at: ArrayLike, inner: float, outer: float, depth: float, yaw: float = 0, start: float = -90,
             end: float = 90, tint: ArrayLike = WHITE) -> None:
        """Part of a ring that stands in the XY plane before `yaw`. Angle 0 is the crown."""
        corners = [(inner, -depth / 2), (outer, -depth / 2), (outer, depth / 2), (inner, depth / 2)]
        sides = round((end - start) / 20)
        ring = spin([*corners, corners[0]], sides, start, end) @ rotation(-90, yaw).T + at
        for i in range(4):  # One stone of the masonry's courses to each segment.
            uvs = np.dstack(np.meshgrid([0.03, 0.03 + np.ptp(corners, axis=0)[i % 2] / 6], np.arange(sides + 1) / 4))
            self.surface("masonry", ring[i:i + 2], uvs.swapaxes(0, 1), tint)
        self.surface("rock", ring[[1, 0, 2, 3], 0].reshape(2, 2, 3)[::-1], tint=tint)
        self.surface("rock", ring[[1, 0, 2, 3], -1].reshape(2, 2, 3), tint=tint)

    def bush(self, at: ArrayLike, radii: ArrayLike, tint: ArrayLike = WHITE) -> None:
        shape = ball((0, 0, 0), 1, 7, 4)
        self.wrap("leaves", shape * (1 + 0.3 * perlin(shape * 1.4 + at, 8))[..., None] * radii + at, tint)

    def brazier(self, flame: ArrayLike) -> None:
        """The coals are just under `flame`, and the floor is 1.4 under it."""
        foot = np.subtract(flame, (0, 1.4, 0))
        self.wrap("rock", spin([(0.48, 0), (0.42, 0.18), (0.22, 0.3), (0.2, 0.85)], 8) + foot)
        self.wrap("rock", spin([(0.2, 0.85), (0.52, 1.05), (0.62, 1.32), (0.5, 1.3)], 8) + foot, (0.62, 0.46, 0.3))
        self.surface("masonry", spin([(0.52, 1.28), (0, 1.38)], 8) + foot, tint=(1, 0.5, 0.12), glows=True)
