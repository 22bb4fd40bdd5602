"""A frog knight with four outfits, as a Spine 4.2 export: JSON, an atlas and its one page."""

import json
from pathlib import Path

import knight_moves
import knight_rig
import numpy as np
from knight_rig import BONES, CAPE_BONES, SLOTS, Bone, Json, xy
from knight_skins import Part, Skin, skins
from packing import pack, trim
from paint import save
from shapes import turn

CAPE_GRID = 7  # Vertices along a side.
SLOT_BONES = {slot: BONES[bone] for slot, bone, _ in SLOTS}


def _rotation(part: Part, bone: Bone) -> float:
    return -bone.angle if part.rotation is None else part.rotation


def _placed(part: Part, bone: Bone, texel: complex) -> complex:
    """Where a point of the picture lies in the setup pose."""
    return bone.at + (texel - part.joint).conjugate() * turn(bone.angle + _rotation(part, bone))


def _grid(part: Part, size: int) -> dict[tuple[int, int], complex]:
    """Texels over the trimmed picture only, since a mesh any larger would show its neighbours in the atlas."""
    piece, left, top = trim(part.picture)
    h, w = piece.shape[:2]
    return {(i, j): complex(left + w * i / (size - 1), top + h * j / (size - 1))
            for j in range(size) for i in range(size)}


def _region(part: Part, bone: Bone) -> Json:
    h, w = part.picture.shape[:2]
    return {**xy(bone.local(_placed(part, bone, complex(w, h) / 2))), "rotation": _rotation(part, bone),
            "width": w, "height": h}


def _influences(point: complex) -> list[float]:
    """Each bone holds the cloth at its own middle, and shares what lies between with the next."""
    first = BONES[CAPE_BONES[0]]
    along = min(max(abs(point - first.at) / first.length - 0.5, 0), len(CAPE_BONES) - 1)
    weights = {name: weight for i, name in enumerate(CAPE_BONES) if (weight := round(1 - abs(along - i), 3)) > 0}
    return [len(weights), *(number for name, weight in weights.items()
                            for number in (list(BONES).index(name), *xy(BONES[name].local(point)).values(), weight))]


def _mesh(part: Part, bone: Bone) -> Json:
    (h, w), grid, last = part.picture.shape[:2], _grid(part, CAPE_GRID), CAPE_GRID - 1
    # Spine lists the hull first, in order round the edge.
    hull = sorted((cell for cell in grid if {0, last} & set(cell)),
                  key=lambda cell: float(np.angle(complex(*cell) - last / 2 * (1 + 1j))))
    cells = hull + [cell for cell in grid if cell not in hull]
    return {
        "type": "mesh",
        "uvs": [round(share, 5) for cell in cells for share in (grid[cell].real / w, grid[cell].imag / h)],
        "triangles": [cells.index((i + di, j + dj)) for j in range(last) for i in range(last)
                      for di, dj in [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)]],
        "vertices": [number for cell in cells for number in _influences(_placed(part, bone, grid[cell]))],
        "hull": len(hull), "width": w, "height": h,
    }


def _name(skin: str, key: str) -> str:
    return key if skin == "default" else f"{skin}/{key}"


def _skin(name: str, skin: Skin) -> Json:
    slots: Json = {}
    for (slot, key), part in skin.items():
        attachment = (_mesh if slot == "cape" else _region)(part, SLOT_BONES[slot])
        slots.setdefault(slot, {})[key] = {"name": _name(name, key), **attachment}
    return {"name": name, "attachments": slots}


def _bounds(wardrobe: dict[str, Skin]) -> Json:
    """The box round everything that shows in the setup pose, whichever outfit is worn."""
    shown, points = {(slot, key) for slot, _, key in SLOTS}, []
    for skin in wardrobe.values():
        for slot, key in shown & skin.keys():
            rows, columns = np.nonzero(skin[slot, key].picture[..., 3])
            points.append(_placed(skin[slot, key], SLOT_BONES[slot], columns + 0.5 + 1j * (rows + 0.5)))
    texels = np.concatenate(points)
    x, y = int(np.floor(texels.real.min())), int(np.floor(texels.imag.min()))
    return {"x": x, "y": y, "width": int(np.ceil(texels.real.max())) - x, "height": int(np.ceil(texels.imag.max())) - y}


def _write_atlas(path: Path, wardrobe: dict[str, Skin]) -> None:
    pictures = {_name(name, key): part.picture for name, skin in wardrobe.items() for (_, key), part in skin.items()}
    trimmed = {name: trim(picture) for name, picture in pictures.items()}
    sheet, places = pack({name: piece for name, (piece, _, _) in trimmed.items()}, 1024)
    page = path.with_suffix(".png")
    save(page, sheet)
    lines = [page.name, f"size:{sheet.shape[1]},{sheet.shape[0]}", "filter:Linear,Linear"]
    for name, (piece, left, top) in trimmed.items():
        (h, w), (full_h, full_w), (x, y) = piece.shape[:2], pictures[name].shape[:2], places[name]
        lines += [name, f"bounds:{x},{y},{w},{h}", f"offsets:{left},{full_h - top - h},{full_w},{full_h}"]
    path.write_text("\n".join(lines) + "\n")


def write(path: Path) -> None:
    wardrobe = skins()
    _write_atlas(path.with_suffix(".atlas"), wardrobe)
    export = {"skeleton": {"spine": "4.2.00", **_bounds(wardrobe)}, **knight_rig.sections(),
              "skins": [_skin(name, skin) for name, skin in wardrobe.items()], **knight_moves.sections()}
    path.write_text(json.dumps(export, separators=(",", ":")) + "\n")
