"""The warden's parts: their shapes, paint and weights."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from lofts import ball, rotation, spin, tube, unit
from noise import Field, perlin
from paint import mix, ramp, shade, step
from warden_rig import Weights, blend, chain, place

GOLD, INK = "f2c14e", "241c22"
EYE = np.array([0.175, 1.535, 0.17])
Paint = Callable[[Field, Field], Field]  # From a texel's place in the model, and how far up the rows it is.


@dataclass(frozen=True)
class Finish:
    roughness: float
    metallic: float = 0


CLOTH, LEATHER, SKIN, WET, BRASS = Finish(0.9), Finish(0.55), Finish(0.42), Finish(0.15), Finish(0.4, 1)


@dataclass(frozen=True)
class Part:
    grid: Field
    paint: Paint
    weights: Callable[[Field], Weights] | str
    paired: bool = False  # It is on the left, and has a mirror image.
    finish: Finish = CLOTH


def _inside(distance: Field, edge: float = 0.004) -> Field:
    return step(edge, -edge, distance)


def _spot(p: Field, x: float, y: float, wide: float, tall: float) -> Field:
    return np.where(p[..., 2] > 0, np.hypot((abs(p[..., 0]) - x) / wide, (p[..., 1] - y) / tall) - 1, 1)


def _bands(stops: dict[float, str]) -> Paint:
    return lambda _, v: ramp(v, stops)


def _face(p: Field, _: Field) -> Field:
    x, y, z = np.moveaxis(p, -1, 0)
    smile = y - 1.305 - 0.85 * np.minimum(x * x, 0.075)
    skin = ramp(y, {1.3: "9bd45a", 1.45: "74bd48", 1.6: "4f9c40"})
    skin = mix(skin, "4a9440", 0.6 * step(0.4, 0.5, perlin(p * 15, 4)) * step(1.42, 1.5, y))
    skin = mix(skin, ramp(y, {1.14: "c9c283", 1.27: "f6f0bd"}), _inside(smile))
    skin = mix(skin, "f79a7c", 0.8 * step(0.3, -0.6, _spot(p, 0.27, 1.405, 0.06, 0.038)))
    skin = mix(skin, "2c5a2c", _inside(_spot(p, 0.045, 1.425, 0.012, 0.009), 0.3))
    return mix(skin, "3b3024", _inside(abs(smile) - 0.007) * _inside(abs(x) - 0.265) * (z > 0))


def _eye(p: Field, _: Field) -> Field:
    out = unit(p - EYE)
    off, glint = (np.degrees(np.arccos(np.clip(out @ unit(to), -1, 1))) for to in [(0.14, 0.1, 1), (0.33, 0.37, 1)])
    eye = ramp(off, {30: INK, 32: "d98a1e", 41: "ffd75a", 43: "fffbea", 56: "f1ecd2", 58: "2f6a30", 64: "6cb747",
                     110: "58a542"})
    return mix(eye, "ffffff", step(10, 8, glint))


def _cloth(p: Field) -> Field:
    return shade(ramp(p[..., 1], {0.4: "9c3529", 1.1: "c9502f", 1.8: "dc6a38"}), 1 + 0.05 * perlin(p * (9, 3, 9), 2))


def _hood_paint(p: Field, v: Field) -> Field:
    cloth = shade(_cloth(p), 1 - 0.25 * _inside(abs(p[..., 0]) - 0.006, 0.008))  # The seam.
    return mix(mix(cloth, GOLD, _inside(v - 0.36)), "5c2224", _inside(v - 0.19))


def _mantle_paint(p: Field, v: Field) -> Field:
    return mix(mix(_cloth(p), GOLD, _inside(v - 0.34, 0.01)), "5c2224", _inside(v - 0.24, 0.01))


def _cloak_paint(p: Field, v: Field) -> Field:
    x, y = p[..., 0], p[..., 1]
    leaf = np.maximum(np.hypot(x, y - 0.7) - 0.1, 0.3 * (0.72 - y) - abs(x))  # A lily pad.
    cloth = mix(shade(_cloth(p), 1 - 0.25 * step(0.8, 1, y)), GOLD, _inside(np.minimum(abs(y - 0.47) - 0.016, leaf)))
    return mix(cloth, "6e2a28", _inside(v - 0.5))


def _tunic(p: Field, v: Field) -> Field:
    x, y, z = np.moveaxis(p, -1, 0)
    cloth = ramp(y, {0.5: "23606a", 0.85: "35909a", 1.1: "246670"})
    cloth = mix(cloth, "f1e4b8", _inside(abs(y - 0.555) - 0.014) * (v > 0.14))
    cloth = mix(cloth, "1b4b55", _inside(abs(x) - 0.005) * (z > 0))
    return mix(cloth, GOLD, _inside(np.minimum(_spot(p, 0, 0.87, 0.02, 0.02), _spot(p, 0, 0.95, 0.02, 0.02)), 0.2))


def _torso(p: Field) -> Weights:
    return chain(p[:, 1], "hips", ("spine", 0.68, 0.88), ("chest", 0.86, 1.06))


def _skirt(p: Field) -> Weights:
    weights = _torso(p)
    for joint, x in [("thigh.L", p[:, 0]), ("thigh.R", -p[:, 0])]:
        weights = blend(weights, joint, 0.5 * step(0.72, 0.5, p[:, 1]) * step(-0.08, 0.14, x))
    return weights


def _shoulders(p: Field) -> Weights:
    weights = chain(p[:, 1], "chest", ("head", 1.15, 1.35))
    for joint, x in [("arm.L", p[:, 0]), ("arm.R", -p[:, 0])]:
        weights = blend(weights, joint, 0.6 * step(0.18, 0.42, x))
    return weights


def _arm(p: Field) -> Weights:
    return chain(p[:, 1] - 0.7 * p[:, 0], "chest", ("arm.L", 1.02, 0.88), ("forearm.L", 0.74, 0.56),
                 ("hand.L", 0.48, 0.38))


def _leg(p: Field) -> Weights:
    return chain(p[:, 1], "hips", ("thigh.L", 0.74, 0.6), ("shin.L", 0.46, 0.32), ("foot.L", 0.22, 0.1))


def _head() -> list[Part]:
    head = ball((0, 1.35, 0.06), (0.355, 0.215, 0.3), 20, 10)
    head[..., 2] += 0.035 * step(0.1, 0.35, head[..., 2])
    # The hood's rings run from its lining, over the rim and back to the tip.
    cowl = spin([(0, 0.3), (0.28, 0.12), (0.31, -0.12), (0.338, -0.155), (0.352, -0.08), (0.34, 0.08)], 20)
    tip = tube([(0, 1.45, -0.08, 0.34), (0, 1.47, -0.25, 0.275), (0, 1.52, -0.39, 0.175), (0, 1.52, -0.52, 0.095),
                (0, 1.44, -0.61, 0.05), (0, 1.31, -0.64, 0)], 20)
    hood = np.concatenate([cowl @ rotation(-90).T + (0, 1.45, 0), tip[1:]])
    hood[..., 0] *= 1.2
    front = step(-0.3, 0.1, hood[..., 2])
    hood[..., 2] += 0.07 * front * step(1.6, 1.8, hood[..., 1])
    hood[..., 1] += 0.03 * front * step(1.6, 1.8, hood[..., 1]) * step(0.15, 0, abs(hood[..., 0]))
    return [Part(head, _face, "head", finish=SKIN),
            Part(ball(EYE, 0.118, 12, 7, 90, 8), _eye, "head", True, WET),
            Part(hood, _hood_paint, lambda p: chain(p[:, 2], "head", ("hood", -0.28, -0.56)))]


def _clothes() -> list[Part]:
    oval = (1, 1, 0.86)
    tunic = spin([(0, 0.56), (0.305, 0.52), (0.3, 0.62), (0.275, 0.74), (0.275, 0.86), (0.235, 1.02), (0.15, 1.2)], 14)
    belt = spin([(0.27, 0.685), (0.303, 0.7), (0.296, 0.785), (0.26, 0.8)], 14)
    mantle = spin([(0.22, 1.04), (0.385, 0.975), (0.365, 1.05), (0.3, 1.145), (0.15, 1.23)], 16, 5, 355)
    mantle[1:3, [0, -1], 0] *= [[3], [1.5]]
    mantle[1, ::2, 1] -= 0.035
    mantle[1:3, [0, -1], 1] += 0.06
    cloak = spin([(0.42, 0.42), (0.375, 0.62), (0.335, 0.84), (0.28, 1.06)], 10, 108, 252)
    cloak[:3, 1::2] *= (0.93, 1, 0.93)
    cloak = np.concatenate([cloak[:0:-1] * (0.95, 1, 0.95), cloak])
    buckle = spin([(0.07, -0.02), (0.07, 0.012), (0.04, 0.026), (0, 0.014)], 8) @ rotation(90).T + (0, 0.742, 0.262)
    return [Part(tunic * oval, _tunic, _skirt),
            Part(belt * oval, _bands({0.2: "3d2618", 0.4: "6b4226", 0.6: "6b4226", 0.8: "3d2618"}), _torso,
                 finish=LEATHER),
            Part(buckle, _bands({0: "a8741f", 0.35: GOLD, 0.66: "ffe590", 0.72: "4a2f1d"}), _torso, finish=BRASS),
            Part(ball((0, 1.105, 0.285), (0.055, 0.05, 0.035), 6, 3, 90), _bands({0.6: GOLD, 0.68: "7ff0dc"}), "chest",
                 finish=WET),
            Part(mantle * oval, _mantle_paint, _shoulders),
            Part(cloak * (1, 1, 0.92), _cloak_paint, lambda p: chain(p[:, 1], "chest", ("cloak", 1.06, 0.6)))]


def _limbs() -> list[Part]:
    shoulder, elbow, wrist = (place(f"{joint}.L") for joint in ("arm", "forearm", "hand"))
    sleeve = tube([(*shoulder - (0.05, -0.02, 0), 0.06), (*(shoulder + elbow) / 2, 0.068), (*elbow, 0.066),
                   (*wrist + (-0.02, 0.03, 0), 0.085), (*wrist + (-0.03, 0.04, 0), 0)], 8, (0, 0, 1))
    palm = wrist + (0.018, -0.03, 0.005)
    fingers = [tube([(*palm + t * np.array(reach), radius) for t, radius in
                     [(0.1, 0.028), (0.62, 0.018), (0.85, 0.031), (1, 0)]], 5)
               for reach in [(0.05, -0.13, -0.05), (0.06, -0.135, 0.04), (0, -0.065, 0.115)]]
    leg = tube([(0.14, 0.27, 0.02, 0.05), (0.14, 0.385, 0.04, 0.062), (0.14, 0.48, 0.025, 0.078),
                (0.13, 0.64, 0, 0.095)], 7)
    shaft = spin([(0.08, 0.05), (0.072, 0.15), (0.08, 0.24), (0.104, 0.25), (0.104, 0.32), (0.04, 0.31)], 8)
    foot = ball((0.145, 0.055, 0.075), (0.105, 0.085, 0.195), 8, 6, 90)
    foot[..., 1] = np.maximum(foot[..., 1], 0)
    finger = _bands({0.3: "74bd48", 0.75: "c4e070"})
    return [Part(sleeve, _bands({0: "246670", 0.63: "35909a", 0.65: "f1e4b8", 0.77: "f1e4b8", 0.85: "246670"}), _arm,
                 True),
            Part(tube([(*wrist + (-0.04, 0.06, -0.01), 0.036), (*wrist, 0.038), (*palm, 0.056),
                       (*palm + (0.02, -0.055, 0), 0)], 7), _bands({0: "74bd48"}), "hand.L", True, SKIN),
            *(Part(grid, finger, "hand.L", True, SKIN) for grid in fingers),
            Part(leg, _bands({0: "80c44e", 0.5: "6cb747", 1: "3d7a38"}), _leg, True, SKIN),
            Part(shaft + (0.14, 0, 0.01), _bands({0.1: "7a4a28", 0.5: "5a351e", 0.58: "c2914f", 0.82: "d4a662",
                                                  1: "3d2618"}), _leg, True, LEATHER),
            Part(foot, lambda p, _: ramp(p[..., 1], {0.024: "33211a", 0.032: "6b4226", 0.13: "8c582e"}), "foot.L",
                 True, LEATHER)]


def parts() -> list[Part]:
    return [*_head(), *_clothes(), *_limbs()]
