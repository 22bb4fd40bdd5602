"""The warden's skeleton. It faces +Z, so its left is +X. No joint is rotated at rest."""

import numpy as np
from noise import Field
from paint import step

Weights = dict[str, Field]
SIDES = {"L": 1, "R": -1}
_LIMBS = [("arm", "chest", (0.23, 1.07, 0)), ("forearm", "arm", (0.37, 0.91, 0)),
          ("hand", "forearm", (0.47, 0.76, 0.03)), ("thigh", "hips", (0.14, 0.64, 0)),
          ("shin", "thigh", (0.14, 0.385, 0.04)), ("foot", "shin", (0.14, 0.13, 0))]
# Name: parent, and place in the model.
JOINTS: dict[str, tuple[str, tuple[float, float, float]]] = {
    "hips": ("", (0, 0.66, 0)),
    "spine": ("hips", (0, 0.82, 0)),
    "chest": ("spine", (0, 1, 0)),
    "head": ("chest", (0, 1.2, 0)),
    "hood": ("head", (0, 1.58, -0.36)),
    "cloak": ("chest", (0, 1, -0.22)),
    **{f"{name}.{side}": (parent if parent in ("chest", "hips") else f"{parent}.{side}", (sign * x, y, z))
       for side, sign in SIDES.items() for name, parent, (x, y, z) in _LIMBS},
}


def place(joint: str) -> Field:
    return np.array(JOINTS[joint][1] if joint else (0, 0, 0), float)


def offset(joint: str) -> Field:
    return place(joint) - place(JOINTS[joint][0])


def blend(weights: Weights, joint: str, share: Field) -> Weights:
    return {name: weight * (1 - share) for name, weight in weights.items()} | {joint: share}


def chain(along: Field, first: str, *links: tuple[str, float, float]) -> Weights:
    """Each link takes over from those before it between two values of `along`."""
    weights = {first: np.ones_like(along)}
    for joint, start, end in links:
        weights = blend(weights, joint, step(start, end, along))
    return weights
