"""The 2D game's atlas and its animations, as cocos2d-x property lists."""

import plistlib
from pathlib import Path

import hero
import numpy as np
import props
import widgets
from noise import Field
from packing import pack, trim
from paint import save

WALK = [f"hero_walk_{i}.png" for i in range(hero.WALK_FRAMES)]
COIN = [f"coin_{i}.png" for i in range(props.COIN_FRAMES)]
ROTATED = {"tree.png", "cloud.png", "slime.png", "hero_walk_3.png", "hero_walk_6.png", "coin_2.png"}
ALIASES = {"hero_idle.png": ["hero"]}
# Tiles get a copy of their border around them, so that filtering opens no seam between two of them.
TILES = {"ground.png"}


def _frames() -> dict[str, Field]:
    stills = [props.gem, props.heart, props.star, props.slime, props.cloud, props.tree, props.ground,
              widgets.panel, widgets.button, widgets.bar, widgets.ring, widgets.card]
    return {
        **{name: hero.walk(i) for i, name in enumerate(WALK)},
        "hero_idle.png": hero.idle(),
        **{name: props.coin(i) for i, name in enumerate(COIN)},
        **{f"{draw.__name__}.png": draw() for draw in stills},
    }


def _pair(a: float, b: float) -> str:
    return f"{{{a:g},{b:g}}}"


def write(path: Path) -> None:
    frames = _frames()
    trimmed = {name: trim(picture) for name, picture in frames.items()}
    pieces = {name: np.rot90(piece, -1) if name in ROTATED else piece for name, (piece, _, _) in trimmed.items()}
    pieces |= {name: np.pad(pieces[name], ((1, 1), (1, 1), (0, 0)), "edge") for name in TILES}
    sheet, places = pack(pieces, 768)
    entries = {}
    for name, (piece, left, top) in trimmed.items():
        (h, w), (full_h, full_w) = piece.shape[:2], frames[name].shape[:2]
        x, y = (place + (name in TILES) for place in places[name])
        entries[name] = {
            "aliases": ALIASES.get(name, []),
            "spriteOffset": _pair(left + (w - full_w) / 2, (full_h - h) / 2 - top),
            "spriteSize": _pair(w, h),
            "spriteSourceSize": _pair(full_w, full_h),
            "textureRect": f"{{{_pair(x, y)},{_pair(w, h)}}}",
            "textureRotated": name in ROTATED,
        }
    texture = path.with_suffix(".png")
    save(texture, sheet)
    metadata = {"format": 3, "pixelFormat": "RGBA8888", "premultiplyAlpha": False,
                "size": _pair(sheet.shape[1], sheet.shape[0]), "textureFileName": texture.name}
    path.write_bytes(plistlib.dumps({"frames": entries, "metadata": metadata}))


def write_animations(path: Path) -> None:
    animations = {
        name: {"delayPerUnit": delay, "loops": 1, "restoreOriginalFrame": False,
               "frames": [{"spriteframe": frame, "delayUnits": 1} for frame in frames]}
        for name, frames, delay in [("walk", WALK, 0.08), ("coin", COIN, 0.1)]
    }
    properties = {"format": 2, "spritesheets": ["game.plist"]}
    path.write_bytes(plistlib.dumps({"animations": animations, "properties": properties}))
