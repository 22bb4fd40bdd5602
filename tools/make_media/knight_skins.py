"""Paints the knight's parts and sorts them into skins."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import knight_body as body
from canvas import Canvas
from knight_clothes import ARMOURS, BOOTS, CAPES
from knight_helmets import HELMETS
from knight_rig import ARM, LEG
from knight_weapons import GLOWS, SHIELDS, WEAPONS, smeared
from noise import Field


class Part(NamedTuple):
    picture: Field
    joint: complex  # In the picture, from its top left.
    rotation: float | None  # From its bone. None stands it upright in the setup pose.


Skin = dict[tuple[str, str], Part]  # By slot and key.


def _paint(draw: Callable[[Canvas], None], left: int, top: int, right: int, bottom: int,
           rotation: float | None = None) -> Part:
    c, joint = Canvas(right - left, bottom - top), complex(-left, -top)
    c.p = c.p - joint
    c.x, c.y = c.p.real, c.p.imag
    draw(c)
    return Part(c.picture(), joint, rotation)


def _frog() -> Skin:
    limbs = [("weapon-arm", "weapon-forearm", ARM, 7.5, False), ("shield-arm", "shield-forearm", ARM, 7.5, False),
             ("thigh-front", "shin-front", LEG, 8.5, False), ("thigh-back", "shin-back", LEG, 8.5, True)]
    return {
        **{(name, name): _paint(partial(body.limb, length=length, radius=radius, far=far, lower=name == lower),
                                -14, -14, 44, 14, 0)
           for upper, lower, length, radius, far in limbs for name in (upper, lower)},
        ("fist", "fist"): _paint(body.fist, -18, -18, 18, 18, -90),
        ("head", "head"): _paint(body.head, -66, -94, 84, 8),
        ("eyes", "eyes-open"): _paint(partial(body.eyes, shut=False), -26, -104, 80, -44),
        ("eyes", "eyes-shut"): _paint(partial(body.eyes, shut=True), -26, -104, 80, -44),
        ("slash", "slash"): _paint(body.slash, -4, -192, 192, 96),
    }


def _outfit(i: int) -> Skin:
    blade, boot = _paint(WEAPONS[i], -104, -152, 68, 44, -90), _paint(BOOTS[i], -32, -30, 46, 22)
    return {
        ("helmet", "helmet"): _paint(HELMETS[i], -100, -176, 100, 4),
        ("armor", "armor"): _paint(ARMOURS[i], -74, -84, 66, 30),
        ("weapon", "blade"): blade,
        ("weapon", "blade-swing"): blade._replace(picture=smeared(blade.picture, blade.joint, GLOWS[i])),
        ("shield", "shield"): _paint(SHIELDS[i], -48, -48, 48, 54),
        ("boot-front", "boot-front"): boot,
        # The far boot is in the body's shade.
        ("boot-back", "boot-back"): boot._replace(picture=boot.picture * (0.86, 0.84, 0.9, 1)),
        ("cape", "cape"): _paint(CAPES[i], -118, -14, 30, 130),
    }


def skins() -> dict[str, Skin]:
    return {"default": _frog(), **{f"LV{i + 1}": _outfit(i) for i in range(len(HELMETS))}}
