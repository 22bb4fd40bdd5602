"""A few solids and an OBJ writer. Right-handed, Y up, counter-clockwise front faces."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from noise import Field
from numpy.typing import ArrayLike
from paint import rgb


@dataclass(frozen=True)
class Material:
    name: str
    colour: str = "ffffff"
    emission: str = "000000"
    texture: str = ""

    def mtl(self) -> str:
        colour = _numbers(rgb(self.colour))
        text = f"newmtl {self.name}\nKa {colour}\nKd {colour}\nKs 0 0 0\nKe {_numbers(rgb(self.emission))}\nNs 0\n"
        return text + (f"map_Kd {self.texture}\n" if self.texture else "")


def _numbers(values: ArrayLike) -> str:
    return " ".join(f"{round(float(value), 3) + 0.0:g}" for value in np.asarray(values))


def _unit(vector: Field) -> Field:
    return vector / np.linalg.norm(vector)


def polar(angle: float, radius: float, y: float) -> Field:
    """Angle 0 is the front (-Z); angles grow counter-clockwise seen from above."""
    return np.array([-radius * np.sin(angle), y, -radius * np.cos(angle)])


class Mesh:
    def __init__(self) -> None:
        self.triangles: dict[Material, list[list[tuple[Field, Field, Field]]]] = defaultdict(list)

    def face(self, material: Material, points: ArrayLike, uvs: ArrayLike | None = None,
             normals: ArrayLike | None = None) -> None:
        """A convex polygon, flat-shaded unless it is given normals."""
        points = np.asarray(points, float)
        uvs = np.zeros((len(points), 2)) if uvs is None else np.asarray(uvs)
        for i in range(1, len(points) - 1):
            flat = np.cross(points[i] - points[0], points[i + 1] - points[0])
            if np.linalg.norm(flat) > 1e-9:  # Quads collapse to triangles at the tip of a cone.
                corners = [(points[k], uvs[k], _unit(flat if normals is None else normals[k])) for k in (0, i, i + 1)]
                self.triangles[material].append(corners)

    def prism(self, material: Material, outline: ArrayLike, depth: ArrayLike) -> None:
        """A convex outline, wound either way, swept along `depth`."""
        near = np.asarray(outline, float)
        if np.cross(near[1] - near[0], near[2] - near[0]) @ depth > 0:
            near = near[::-1]
        far = near + depth
        self.face(material, near)
        self.face(material, far[::-1])
        for i in range(len(near)):
            self.face(material, [near[i], near[i - 1], far[i - 1], far[i]])

    def box(self, material: Material, low: Sequence[float], high: Sequence[float]) -> None:
        (x0, y0, z0), (x1, y1, z1) = low, high
        self.prism(material, [(x0, y0, z0), (x1, y0, z0), (x1, y1, z0), (x0, y1, z0)], (0, 0, z1 - z0))

    def beam(self, material: Material, start: ArrayLike, end: ArrayLike, radius: float, sides: int = 4) -> None:
        along = np.subtract(end, start)
        side = _unit(np.cross(along, (0.01, 1, 0.02)))
        up = _unit(np.cross(along, side))
        angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
        self.prism(material, [start + radius * (side * np.cos(a) + up * np.sin(a)) for a in angles], along)

    def lathe(self, material: Material, profile: Sequence[tuple[float, float]], sides: int,
              at: ArrayLike = (0, 0, 0), smooth: bool = True) -> None:
        """Spins (radius, y) pairs, listed upwards on the outside. A texture wraps once around the whole."""
        bottom, span = profile[0][1], profile[-1][1] - profile[0][1] or 1
        for (r0, y0), (r1, y1) in zip(profile, profile[1:]):
            for i in range(sides):
                u0, u1 = i / sides, (i + 1) / sides
                corners = [(u0, r0, y0), (u1, r0, y0), (u1, r1, y1), (u0, r1, y1)]
                points = [polar(u * 2 * np.pi, r, y) + at for u, r, y in corners]
                uvs = [(u, (y - bottom) / span) for u, _, y in corners] if material.texture else None
                normals = [polar(u * 2 * np.pi, y1 - y0, r0 - r1) for u, _, _ in corners] if smooth else None
                self.face(material, points, uvs, normals)

    def save(self, path: Path) -> None:
        tables: dict[str, dict[str, int]] = {"v": {}, "vt": {}, "vn": {}}

        def indices(corner: tuple[Field, Field, Field]) -> str:
            pairs = zip(tables.values(), corner)
            return "/".join(str(table.setdefault(_numbers(value), len(table) + 1)) for table, value in pairs)

        faces = []
        for material, triangles in self.triangles.items():
            faces.append(f"usemtl {material.name}")
            faces += ["f " + " ".join(map(indices, triangle)) for triangle in triangles]
        vertices = [f"{kind} {entry}" for kind, table in tables.items() for entry in table]
        path.write_text("\n".join([f"mtllib {path.stem}.mtl", f"o {path.stem}", *vertices, *faces, ""]))
        path.with_suffix(".mtl").write_text("\n".join(material.mtl() for material in self.triangles))
