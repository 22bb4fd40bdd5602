"""Planets and sky. Noise is sampled on the sphere, so the maps have no seam and no pinched poles."""

import numpy as np
from noise import Field, directions, fbm, sphere, square, warp
from paint import mix, ramp, relief, rgb, shade, step


def _twist(points: Field, centre: Field, radius: float, turn: float) -> Field:
    """Winds points around `centre`, to make a storm of whatever is sampled at them."""
    angle = (turn * np.exp(-((points - centre) ** 2).sum(-1) / radius**2))[..., None]
    axial = centre * (points @ centre)[..., None]
    return axial + (points - axial) * np.cos(angle) + np.cross(centre, points) * np.sin(angle)


def _craters(points: Field, seed: int, count: int) -> Field:
    rng = np.random.default_rng(seed)
    height = np.zeros(points.shape[:-1])
    for centre, radius in zip(directions(rng, count), 0.025 + 0.17 * rng.random(count) ** 7):
        r = np.sqrt(np.maximum(2 - 2 * points @ centre, 0)) / radius
        height += radius**0.7 * (0.35 * np.exp(-(((r - 1) * 4) ** 2)) - step(1, 0.55, r))
    return height


def earth() -> Field:
    p = sphere(1024)
    latitude = np.abs(p[..., 1])
    height = fbm(p * 1.35 + 0.25 * warp(p * 2, 1), 12, 8, 0.53) - 0.17
    detail = fbm(p * 14, 3, 4, 0.6)
    ranges = step(0.05, 0.4, height) * step(0.45, 0, np.abs(fbm(p * 2.6, 4, 3)))
    peaks = ranges * (1 - np.abs(fbm(p * 11, 5, 4)))
    dryness = 0.8 * fbm(p * 2.2, 6, 5) + 0.6 * np.exp(-(((latitude - 0.38) / 0.2) ** 2)) + 0.15 * detail - 0.15
    land = ramp(dryness, {-0.6: "26683a", -0.1: "4a8f40", 0.2: "93a954", 0.42: "d8c283", 0.85: "cf9a5c"})
    land = mix(land, "7f8d70", 0.8 * step(0.76, 0.92, latitude + 0.05 * detail))
    land = mix(land, "8f7d63", step(0.3, 0.8, peaks))
    land = mix(land, "f4f4f0", step(0.86, 1, peaks))
    land = mix(land, "e2d6a2", 0.7 * step(0.025, 0, height))
    land = shade(land, relief(0.5 * peaks + 0.06 * detail + 0.4 * height, 4))
    sea = ramp(height, {-0.8: "123a7c", -0.25: "19529c", -0.09: "2278b6", -0.02: "3eb2c9", 0: "7ad6cf"})
    colour = mix(sea, land, step(-0.005, 0.005, height))
    cold = latitude + 0.035 * fbm(p * 5, 7, 6, 0.6) + 0.03 * step(-0.1, 0.1, height)
    colour = mix(colour, ramp(detail, {-1: "d9e8f3", 0.6: "fbfdff"}), step(0.945, 0.955, cold))

    wind = p
    for centre in directions(np.random.default_rng(5), 9):
        wind = _twist(wind, centre, 0.24, 2.3 * np.sign(centre[1]))
    cloud = step(0.08, 1, fbm(wind * (2.2, 5, 2.2) + 0.22 * warp(wind * 5, 8), 9, 6, 0.62))
    return mix(shade(colour, 1 - 0.3 * np.roll(cloud, (2, 2), (0, 1))), "ffffff", 0.92 * cloud)


def sun() -> Field:
    p = sphere(512)
    heat = 0.5 * fbm(p * 4 + 0.5 * warp(p * 4, 20), 21, 5, 0.65) + 0.35 - 0.7 * np.abs(fbm(p * 17, 22, 2))
    heat -= 1.1 * step(0.72, 1.05, fbm(p * 4.5, 23, 3)) * step(0.7, 0.4, np.abs(p[..., 1]))
    return ramp(heat, {-1.4: "8c2604", -0.6: "f2700c", -0.1: "ffad21", 0.3: "ffd84f", 0.8: "fffbd2"})


def moon() -> Field:
    p = sphere(512)
    seas = step(0.05, 0.4, fbm(p * 1.4, 31, 6, 0.55))
    dust, craters = fbm(p * 9, 32, 5, 0.7), _craters(p, 33, 330)
    colour = mix(ramp(dust, {-1: "a9a7a3", 1: "d9d6cf"}), "71747d", 0.8 * seas)
    return shade(colour, relief(craters * (1 - 0.55 * seas) + 0.012 * dust, 5) + 0.25 * craters)


def desert_planet() -> Field:
    p = sphere(512)
    height = fbm(p * (1.7, 2.8, 1.7) + 0.35 * warp(p * 2, 40), 41, 6, 0.55)
    canyons = step(0.09, 0, np.abs(fbm(p * 1.8, 42, 5))) * step(-0.1, 0.4, fbm(p * 1.5, 43, 2))
    colour = ramp(height, {-0.9: "74402f", -0.35: "ad5a36", 0: "d3854a", 0.35: "e5ab68", 0.9: "f5d9a2"})
    ground = 0.2 * height + 0.08 * step(0.2, 0.3, height) - 0.14 * canyons + 0.8 * _craters(p, 44, 45)
    colour = shade(mix(colour, "6e3424", 0.55 * canyons), relief(ground, 4.5))
    return mix(colour, "faf0e4", step(0.955, 0.98, np.abs(p[..., 1]) + 0.03 * fbm(p * 6, 45)))


def gas_giant() -> Field:
    p = sphere(512)
    eye = np.array([-0.93, -0.36, 0.08])
    # Squashing the distance makes the storm an oval.
    storm = np.linalg.norm((p - eye) * (1, 1.8, 1), axis=-1)
    wind = _twist(p, eye / np.linalg.norm(eye), 0.2, 4)
    latitude = wind[..., 1] + 0.045 * fbm(wind * (3, 8, 3) + 0.6 * warp(wind * 6, 50), 51, 4)
    bands = 0.3 * np.sin(latitude * 13) + 0.65 * fbm(np.stack([latitude * 7, latitude * 0], -1), 52, 4, 0.75)
    colour = ramp(bands, {-1: "8a5140", -0.45: "c4855a", 0: "e3bd8a", 0.4: "f3e3c2", 0.9: "cfdcd8"})
    colour = mix(colour, "7d8c9c", 0.75 * step(0.72, 1, np.abs(latitude)))
    spot = ramp(storm + 0.025 * fbm(wind * 12, 53, 3), {0: "a83f2b", 0.08: "dc7c4c", 0.14: "c2573a", 0.2: "f7e6c8"})
    return mix(colour, spot, step(0.25, 0.18, storm))


def rings() -> Field:
    radius = np.linalg.norm(square(512, 512) * 2 - 1, axis=-1)
    line = np.stack([radius, radius * 0], -1)
    bands = fbm(line * 16, 60, 3, 0.8)
    colour = ramp(radius + 0.03 * bands, {0.58: "8f7a69", 0.68: "d2b088", 0.77: "f5e5c3", 0.86: "cfb391", 1: "a9b4bd"})
    alpha = np.interp(radius, [0.58, 0.66, 0.69, 0.82, 0.87, 0.98], [0.3, 0.55, 0.9, 0.95, 0.8, 0.55]) + 0.2 * bands
    alpha = np.clip(alpha, 0, 1) * step(0.58, 0.595, radius) * step(0.98, 0.97, radius)
    for gap, width in [(0.675, 0.006), (0.84, 0.018), (0.94, 0.007)]:
        alpha *= 1 - 0.93 * step(width, width * 0.4, np.abs(radius - gap))
    return np.dstack([shade(colour, 1 + 0.13 * bands * (radius > 0.57) * (radius < 0.99)), alpha])


def stars() -> Field:
    rng = np.random.default_rng(70)
    p = sphere(2048)
    pole = np.array([0.48, 0.8, 0.36])
    coarse = p.reshape(512, 2, 1024, 2, 3).mean((1, 3))  # The nebula is soft: half the resolution will do.
    swirl = coarse + 0.1 * warp(coarse * 3, 71)
    band = np.exp(-((swirl @ pole / 0.25) ** 2))
    gas = band * np.clip(0.6 + 0.45 * fbm(swirl * 3, 72, 6, 0.6), 0, 2)
    gas *= 1 - 0.7 * band**2 * step(-0.05, 0.7, fbm(swirl * 5, 73, 5, 0.6))
    nebula = shade(ramp(fbm(coarse * 1.6, 74, 3), {-0.6: "173f6b", 0: "2c2f6e", 0.6: "55306f"}), gas)
    sky = (rgb("03040c") + 0.85 * nebula + shade(rgb("241e1c"), gas**3)).repeat(2, 0).repeat(2, 1)

    crowd = directions(rng, 5000)
    crowd -= 0.8 * np.outer(crowd @ pole, pole)
    for star in np.vstack([directions(rng, 4500), crowd / np.linalg.norm(crowd, axis=1, keepdims=True)]):
        row = int(np.arccos(star[1]) / np.pi * 1024)
        column = int(np.arctan2(star[2], star[0]) / np.pi * 1024)
        # A star that is round on the sphere covers more columns near the poles.
        reach = int(min(4 / np.hypot(star[0], star[2]), 1023))
        patch = np.ix_(range(max(row - 4, 0), min(row + 5, 1024)), np.arange(column - reach, column + reach + 1) % 2048)
        power = rng.random() ** 16
        spot = np.exp(-((p[patch] - star) ** 2).sum(-1) / (0.0017 + 0.0011 * power**2) ** 2)
        tint = ramp(rng.random(), {0: "a9c4ff", 0.6: "ffffff", 1: "ffd3a0"})
        sky[patch] += shade(tint, spot * (rng.uniform(0.08, 0.35) + 1.1 * power))
    return sky
