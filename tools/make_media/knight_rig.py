"""The knight's bones, slots and constraints. Here y runs up and angles run anticlockwise, as in Spine."""

from typing import Any, NamedTuple

import numpy as np
from knight_weapons import REACH
from shapes import turn

Json = dict[str, Any]
LEG, ARM = 29, 25  # The length of one segment.
CAPE_BONES = ["cape-1", "cape-2", "cape-3"]


class Bone(NamedTuple):
    """The setup pose in the skeleton's space, which is easier to draw to than a parent's."""

    parent: str | None
    at: complex
    angle: float = 0
    length: float = 0

    def local(self, point: complex) -> complex:
        return (point - self.at) * turn(-self.angle)


def _chain(parent: str, at: complex, length: float, angles: dict[str, float]) -> dict[str, Bone]:
    bones = {}
    for name, angle in angles.items():
        bones[name] = Bone(parent, at, angle, length)
        parent, at = name, at + length * turn(angle)
    return bones


def _leg(side: str, hip: complex, ankle: complex) -> dict[str, Bone]:
    """The knee starts where IK will put it. The foot is the IK target, so it stays down when the body moves."""
    down, bend = float(np.angle(ankle - hip, deg=True)), float(np.degrees(np.arccos(abs(ankle - hip) / 2 / LEG)))
    return {**_chain("hip", hip, LEG, {f"thigh-{side}": down + bend, f"shin-{side}": down - bend}),
            f"foot-{side}": Bone("root", ankle)}


BONES = {
    "root": Bone(None, 0),
    "hip": Bone("root", 72j),
    "torso": Bone("hip", 72j, 90, 66),
    "head": Bone("torso", 2 + 138j, 90, 90),
    **_leg("front", -9 + 72j, -20 + 18j),
    **_leg("back", 11 + 72j, 22 + 18j),
    **_chain("torso", 30 + 122j, ARM, {"weapon-arm": -40, "weapon-forearm": -5, "weapon-hand": 62}),
    **_chain("torso", -30 + 126j, ARM, {"shield-arm": -135, "shield-forearm": -85, "shield-hand": 0}),
    **_chain("torso", -18 + 138j, 42, dict(zip(CAPE_BONES, (-125, -120, -115)))),
    "slash": Bone("root", 62 + 114j),
}
BONES["weapon-tip"] = Bone("weapon-hand", BONES["weapon-hand"].at + REACH * turn(62), 62)

# Back to front: the slot, its bone and its setup key.
SLOTS = [
    ("cape", "cape-1", "cape"),
    *((name, name, name) for name in ("weapon-arm", "weapon-forearm", "thigh-back", "shin-back")),
    ("boot-back", "foot-back", "boot-back"),
    *((name, name, name) for name in ("thigh-front", "shin-front")),
    ("boot-front", "foot-front", "boot-front"),
    ("slash", "slash", None),
    ("weapon", "weapon-hand", "blade"),
    ("fist", "weapon-hand", "fist"),
    ("shield-arm", "shield-arm", "shield-arm"),
    ("armor", "torso", "armor"),
    ("shield-forearm", "shield-forearm", "shield-forearm"),
    ("head", "head", "head"),
    ("helmet", "head", "helmet"),
    ("eyes", "head", "eyes-open"),
    ("shield", "shield-hand", "shield"),
]


def xy(point: complex) -> Json:
    return {"x": round(point.real, 2), "y": round(point.imag, 2)}


def _bone(name: str, bone: Bone) -> Json:
    if bone.parent is None:
        return {"name": name}
    parent = BONES[bone.parent]
    fields = {"length": bone.length, **xy(parent.local(bone.at)),
              "rotation": round((bone.angle - parent.angle + 180) % 360 - 180, 2)}
    return {"name": name, "parent": bone.parent, **{key: value for key, value in fields.items() if value}}


def sections() -> Json:
    return {
        "bones": [_bone(name, bone) for name, bone in BONES.items()],
        "slots": [{"name": name, "bone": bone, **({"attachment": key} if key else {})} for name, bone, key in SLOTS],
        "ik": [{"name": f"leg-{side}", "order": order, "bones": [f"thigh-{side}", f"shin-{side}"],
                "target": f"foot-{side}", "bendPositive": False} for order, side in enumerate(("front", "back"))],
    }
