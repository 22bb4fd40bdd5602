"""The night market's assets that come with a picture beside them: a font, an atlas, particles and the skeleton."""

import plistlib
from pathlib import Path

import numpy as np
import title
from market_files import Assets, frame_meta, uuid_of
from market_scenery import firefly, mote
from packing import PADDING, pack, trim
from PIL import Image

FONT, FIREFLY, MOTES, KNIGHT = "art/goods/digits.fnt", "art/firefly.plist", "art/motes.plist", "spine/knight.json"
FONT_SIZE = 48
# The first is whole, the second trimmed and rotated, the third trimmed.
WINGS = {"firefly_0.png": 1.0, "firefly_1.png": 0.6, "firefly_2.png": 0.1}
ROTATED = "firefly_1.png"


def write_font(assets: Assets) -> None:
    glyphs = {digit: title._glyph(digit) for digit in "0123456789"}
    trimmed = {digit: trim(picture) for digit, (picture, _) in glyphs.items()}
    sheet, places = pack({digit: piece for digit, (piece, _, _) in trimmed.items()}, 168)
    sheet, page = trim(sheet)[0], FONT.replace(".fnt", ".png")  # No margin, so the frame is the whole picture.
    assets.picture(page, sheet)
    lines = [f'info face="Market Digits" size={FONT_SIZE} bold=1 italic=0 charset="" unicode=1 stretchH=100 smooth=1 '
             "aa=1 padding=0,0,0,0 spacing=2,2",
             f"common lineHeight={FONT_SIZE} base={title.BASE} scaleW={sheet.shape[1]} scaleH={len(sheet)} pages=1 "
             "packed=0", 'page id=0 file="digits.png"', f"chars count={len(glyphs)}"]
    for digit, (piece, left, top) in trimmed.items():
        x, y = (place - PADDING for place in places[digit])
        lines.append(f"char id={ord(digit)} x={x} y={y} width={piece.shape[1]} height={len(piece)} "
                     f"xoffset={left} yoffset={top} xadvance={glyphs[digit][1]} page=0 chnl=15")
    assets.text(FONT, "\n".join(lines) + "\n", "2.1.0", textureUuid=uuid_of(page), fontSize=FONT_SIZE)


def write_firefly(assets: Assets) -> None:
    page, pictures = FIREFLY.replace(".plist", ".png"), {name: firefly(spread) for name, spread in WINGS.items()}
    sheet, places = pack({name: np.rot90(trim(picture)[0], -(name == ROTATED)) for name, picture in pictures.items()},
                         128)
    assets.picture(page, sheet, indexed=False)
    metas = {name: frame_meta(f"{FIREFLY}/{name}", page, pictures[name])
             | {"rotated": name == ROTATED, "trimX": places[name][0], "trimY": places[name][1]} for name in pictures}
    frames = {name: {"frame": "{{{{{trimX},{trimY}}},{{{width},{height}}}}}".format(**meta),
                     "offset": "{{{offsetX:g},{offsetY:g}}}".format(**meta), "rotated": meta["rotated"],
                     "sourceSize": "{{{rawWidth},{rawHeight}}}".format(**meta)} for name, meta in metas.items()}
    h, w = sheet.shape[:2]
    metadata = {"format": 2, "size": f"{{{w},{h}}}", "textureFileName": "firefly.png"}
    assets.text(FIREFLY, plistlib.dumps({"frames": frames, "metadata": metadata}).decode(), "1.2.4",
                rawTextureUuid=uuid_of(page), size={"width": w, "height": h}, type="Texture Packer", subMetas=metas)


def write_motes(assets: Assets) -> None:
    """Green lights that drift up from the water."""
    assets.picture("art/mote.png", mote())
    keys = {"maxParticles": 36, "duration": -1.0, "emitterType": 0, "yCoordFlipped": 1, "textureFileName": "mote.png",
            "blendFuncSource": 770, "blendFuncDestination": 1, "gravityx": 0.0, "gravityy": 4.0,
            "sourcePositionx": 0.0, "sourcePositiony": 0.0, "sourcePositionVariancex": 140.0,
            "sourcePositionVariancey": 50.0, "radialAcceleration": 0.0, "radialAccelVariance": 0.0,
            "tangentialAcceleration": 0.0, "tangentialAccelVariance": 5.0}
    varying = {"particleLifespan": (4, 1), "speed": (34, 14), "angle": (90, 25), "startParticleSize": (20, 7),
               "finishParticleSize": (8, 3), "rotationStart": (0, 45), "rotationEnd": (0, 120)}
    for name, (value, variance) in varying.items():
        keys |= {name: float(value), f"{name}Variance": float(variance)}
    colours = {"startColor": (0.6, 1, 0.7, 0.9), "startColorVariance": (0.2, 0, 0.2, 0.1),
               "finishColor": (0.4, 0.9, 1, 0), "finishColorVariance": (0, 0, 0, 0)}
    for name, colour in colours.items():
        keys |= {name + channel: float(value) for channel, value in zip(("Red", "Green", "Blue", "Alpha"), colour)}
    assets.text(MOTES, plistlib.dumps(keys).decode(), "2.0.1")


def copy_knight(assets: Assets, media: Path) -> None:
    """The page is indexed on the way: in full colour it alone would outweigh the rest of the project."""
    page, atlas = "spine/knight.png", "spine/knight.atlas"
    with Image.open(media / "knight.png") as image:
        assets.picture(page, np.asarray(image) / 255)
    assets.text(atlas, (media / "knight.atlas").read_text(), "1.0.1")
    assets.text(KNIGHT, (media / "knight.json").read_text(), "1.2.3", textures=[uuid_of(page)], atlas=uuid_of(atlas),
                scale=1)
