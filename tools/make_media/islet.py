"""The ground under the lighthouse: its shape, its paint and what grows on it."""

import numpy as np
from mesh import Material, Mesh, polar
from noise import Field, fbm, square
from paint import mix, ramp, shade, step

RADIUS = 16
PLATEAU = 3.0
JETTY_X = -2.6
# From the tower's door down to the jetty and across to the cottage, as (x, z).
PATHS = [[(0, -3), (-0.2, -5), (-1.9, -6.6), (JETTY_X, -9.4)], [(-0.2, -5), (2.5, -4.9), (4.7, -4.2), (5.2, -2.5)]]

GROUND = Material("ground", texture="lighthouse_ground.jpg")
DEEP = Material("deep_water", "1f628f")
CLIFFS = [Material("cliff", "8d877f"), Material("cliff_warm", "9e9484"), Material("cliff_dark", "787674")]
LEAVES = [Material("leaves", "3c7d48"), Material("leaves_light", "5f9e48")]
REED = Material("reed", "93ad4e")
BARK = Material("bark", "67452d")

# x, z, size
SEA_ROCKS = [(-10.6, -3.6, 1.7), (-12.3, -1.7, 0.9), (-8.3, -7, 1.1), (10.6, -5.6, 1.5), (8.9, -7.6, 0.9),
             (12.5, -6.4, 0.6), (12, 3.4, 1.4), (7.4, 8.8, 1.6), (-1, 10.4, 1.3), (-8.4, 6.6, 1.8), (-10.9, 7.6, 0.7),
             (3.8, -12.4, 0.8), (5, -12.9, 0.45)]


def height(xz: Field) -> Field:
    """A plateau with cliffs, except at the front, where a slope runs down to a beach."""
    reach = np.linalg.norm((xz - (1, 0)) / (1.1, 0.97), axis=-1) + 1.0 * fbm(xz * 0.17, 91, 2) * step(4, 9, _norm(xz))
    cliff = np.interp(reach, [7.5, 8.4, 9.6, 11, 15], [PLATEAU, 2.55, 0, -0.8, -2.5])
    slope = np.interp(reach, [5.2, 6.4, 9, 10.8, 15], [PLATEAU, 2.5, 0.7, 0, -1.8])
    return cliff + (slope - cliff) * step(6.5, 2.5, _norm(xz - (JETTY_X, -9)))


def on_ground(x: float, z: float) -> Field:
    return np.array([x, float(height(np.array([[x, z]]))[0]), z])


def _norm(xz: Field) -> Field:
    return np.linalg.norm(xz, axis=-1)


def _map_uvs(points: Field) -> Field:
    return 0.5 + points[:, [0, 2]] * (1, -1) / (2 * RADIUS)


def _path_distance(xz: Field) -> Field:
    distances = []
    for path in map(np.array, PATHS):
        for a, b in zip(path, path[1:]):
            t = np.clip((xz - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
            distances.append(_norm(xz - a - t[..., None] * (b - a)))
    return np.min(distances, 0)


def ground_texture() -> Field:
    """Land and water seen from above, in one map, so that the foam follows the shore."""
    xz = (square(768, 768) * 2 - 1) * RADIUS
    x, z = xz[..., 0], xz[..., 1]
    level, grain = height(xz), fbm(xz * 2.5, 92, 3, 0.7)
    grass = ramp(fbm(xz * 0.35, 93, 4) + 0.25 * grain, {-0.9: "4d8f40", 0: "76b04a", 0.9: "accb5e"})
    grass = mix(grass, "fff3b8", step(0.68, 0.8, fbm(xz * 5, 94, 1)) * step(0, 0.4, fbm(xz * 0.4, 95, 1)))
    sandy = np.maximum(step(1.15, 0.95, level + 0.15 * grain), step(0.8, 0.62, _path_distance(xz) + 0.14 * grain))
    land = mix(grass, ramp(grain, {-1: "d3bb88", 1: "eddcae"}), sandy)
    # Contact shadows seat the tower and the cottage.
    walls = np.minimum(_norm(xz) - 3.2, np.maximum(np.abs(x - 5.9) - 2.3, np.abs(z + 0.6) - 1.8))
    land = shade(land, 0.68 + 0.32 * step(-0.1, 1, walls))

    depth = np.minimum.reduce([-level] + [0.6 * (_norm(xz - (rx, rz)) - 0.85 * size) for rx, rz, size in SEA_ROCKS])
    swell = fbm(xz * 0.6, 96, 3)
    water = ramp(depth + 0.12 * swell, {0: "86dcd0", 0.5: "48bcc6", 1.3: "2f98ba", 2.6: "2676a8"})
    water = mix(water, "bdeef0", 0.28 * step(0.09, 0, np.abs(fbm(xz * (0.45, 1.1), 97, 2))))
    surf = step(0.05, 0.01, np.abs(depth - 0.55 + 0.12 * swell)) * step(-0.3, 0.2, fbm(xz * 0.5, 98, 2))
    water = mix(water, "f6fdfb", np.maximum(0.8 * surf, step(0.22, 0.14, depth + 0.1 * swell + 0.04 * grain)))
    return mix(water, land, step(-0.02, 0.08, level))


def _terrain(mesh: Mesh, rng: np.random.Generator) -> None:
    sides, radii = 40, [2.5, 4.5, 5.8, 6.8, 7.6, 8.4, 9.2, 10, 10.9, 11.9, 13.2]
    grid = np.array([[polar((i + 0.5 * j + rng.uniform(-0.2, 0.2)) * 2 * np.pi / sides, r + rng.uniform(-0.2, 0.2), 0)
                      for i in range(sides)] for j, r in enumerate(radii)])
    grid[..., 1] = np.maximum(height(grid[..., [0, 2]]), -1)
    for inner, outer in zip(grid, grid[1:]):
        for i in range(sides):
            for points in map(np.array, [(inner[i - 1], outer[i - 1], inner[i]), (inner[i], outer[i - 1], outer[i])]):
                if points[:, 1].max() < 0:
                    continue
                normal = np.cross(points[1] - points[0], points[2] - points[0])
                beach = _norm(points.mean(0)[[0, 2]] - (JETTY_X, -8)) < 3.8
                if not beach and (normal[1] < 0.74 * np.linalg.norm(normal) or points[:, 1].min() < 1):
                    mesh.face(CLIFFS[rng.integers(3)], points)
                else:
                    mesh.face(GROUND, points, _map_uvs(points))


def _lump(mesh: Mesh, rng: np.random.Generator, material: Material, at: Field, size: float) -> None:
    """A faceted boulder or bush, open underneath where the ground hides it."""
    turn = rng.uniform(0, 6)
    rings = [[at + size * polar(turn + (i + 0.5 * j) * np.pi / 3, r * rng.uniform(0.85, 1.15), y + rng.normal(0, 0.06))
              for i in range(6)] for j, (r, y) in enumerate([(0.85, -0.42), (1, 0.25), (0.6, 0.8)])]
    for low, high in zip(rings, rings[1:]):
        for i in range(6):
            mesh.face(material, [low[i - 1], low[i], high[i - 1]])
            mesh.face(material, [low[i], high[i], high[i - 1]])
    for i in range(6):
        mesh.face(material, [rings[2][i - 1], rings[2][i], at + (0, 0.98 * size, 0)])


def _reeds(mesh: Mesh, rng: np.random.Generator, x: float, z: float) -> None:
    for i in range(9):
        spread = polar(rng.uniform(0, 7), rng.uniform(0.15, 0.65), 0)
        foot = spread + (x, -0.05, z)
        stem = 0.7 * spread + (0, rng.uniform(1.3, 2.4), 0)
        base = [foot + polar(k * 2 * np.pi / 3, 0.11, 0) for k in range(3)]
        for k in range(3):
            mesh.face(REED, [base[k - 1], base[k], foot + stem])
        if i % 4 == 0:
            mesh.beam(BARK, foot + 0.75 * stem, foot + 0.95 * stem, 0.085, 3)


def build(mesh: Mesh) -> None:
    rng = np.random.default_rng(90)
    rim = [polar(i * np.pi / 32, RADIUS, 0) for i in range(64)]
    for i in range(64):
        points = np.array([(0, 0, 0), rim[i - 1], rim[i]])
        mesh.face(GROUND, points, _map_uvs(points))
    mesh.lathe(DEEP, [(0, -1.1), (RADIUS, -1.1), (RADIUS, 0)], 64)
    _terrain(mesh, rng)
    for x, z, size in SEA_ROCKS:
        _lump(mesh, rng, CLIFFS[rng.integers(3)], np.array([x, 0, z]), size)
    for x, z, size in [(-5.4, -5.2, 0.9), (-4.5, -6.2, 0.5), (2, -7.3, 0.9), (3.2, -7.4, 0.55), (1.5, 6.2, 0.8)]:
        _lump(mesh, rng, CLIFFS[1], on_ground(x, z), size)
    for i, (x, z, size) in enumerate([(-3.3, -2.6, 0.8), (-2.6, -3.4, 0.5), (8.3, -2.7, 0.7), (7.5, -3.2, 0.5),
                                      (3, 3.4, 0.9), (4.2, 3.2, 0.6)]):
        _lump(mesh, rng, LEAVES[i % 2], on_ground(x, z), size)
    for i, (x, z, size) in enumerate([(-5.7, 0.4, 1.15), (-4.6, 3.4, 0.85), (6.3, 4, 1.05)]):
        foot = on_ground(x, z)
        mesh.beam(BARK, foot - (0, 0.4, 0), foot + (0, size, 0), 0.22 * size, 5)
        for radius, y in size * np.array([(1.45, 0.8), (1.1, 1.9), (0.75, 2.9)]):
            mesh.lathe(LEAVES[i % 2], [(0, y), (radius, y), (0, y + 1.8 * size)], 7, foot, smooth=False)
    for x, z in [(-6.2, -9.2), (-7.4, -8.7), (1.6, -10.5), (2.9, -10), (6.9, -8.6), (-10.4, 2.4), (3.4, 10)]:
        _reeds(mesh, rng, x, z)
