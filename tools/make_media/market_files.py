"""Writes assets as Cocos Creator 2.3 keeps them: each file and folder with a .meta that holds its uuid."""

import base64
import json
import uuid
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from market_palette import save_indexed
from noise import Field
from packing import trim
from paint import save
from PIL import Image

Json = dict[str, Any]
Borders = tuple[int, int, int, int]  # Left, top, right, bottom.
NO_BORDERS = (0, 0, 0, 0)


def uuid_of(path: str) -> str:
    """`path` is under assets/. A frame's path is its file's, then its key in `subMetas`."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"db://assets/{path}"))


def short_id(path: str, kept: int = 2) -> str:
    """The uuid with all but `kept` digits in base64: 2 for objects, 5 for the class of a script."""
    digits = uuid_of(path).replace("-", "")
    rest = digits[kept:]
    return digits[:kept] + base64.b64encode(bytes.fromhex(rest.ljust(30, "0"))).decode()[:len(rest) * 2 // 3]


def asset(path: str) -> Json:
    return {"__uuid__": uuid_of(path)}


def frame(path: str) -> Json:
    """The sprite frame of a single picture."""
    return asset(f"{path}/{PurePosixPath(path).stem}")


def frame_meta(path: str, texture: str, picture: Field, borders: Borders = NO_BORDERS) -> Json:
    piece, left, top = trim(picture)
    (h, w), (full_h, full_w) = piece.shape[:2], picture.shape[:2]
    return {"ver": "1.0.4", "uuid": uuid_of(path), "rawTextureUuid": uuid_of(texture), "trimType": "auto",
            "trimThreshold": 1, "rotated": False, "offsetX": left + (w - full_w) / 2, "offsetY": (full_h - h) / 2 - top,
            "trimX": left, "trimY": top, "width": w, "height": h, "rawWidth": full_w, "rawHeight": full_h,
            **dict(zip(("borderLeft", "borderTop", "borderRight", "borderBottom"), borders)), "subMetas": {}}


def write_json(file: Path, value: Json | list[Json]) -> None:
    """A list gets one item to a line, so item n is on line n + 2."""
    if isinstance(value, list):
        text = "[\n" + ",\n".join(json.dumps(item, separators=(",", ":")) for item in value) + "\n]"
    else:
        text = json.dumps(value, indent=2)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text + "\n", newline="\n")


class Assets:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def meta(self, path: str, version: str, **more: Any) -> Path:
        """Writes the metas of `path` and its folders, and returns where the file itself belongs."""
        if "/" in path:
            self.meta(path.rpartition("/")[0], "1.0.1", isSubpackage=False, subpackageName="")
        write_json(self.folder / f"{path}.meta", {"ver": version, "uuid": uuid_of(path), "subMetas": {}, **more})
        return self.folder / path

    def text(self, path: str, text: str, version: str, **more: Any) -> None:
        self.meta(path, version, **more).write_text(text, newline="\n")

    def json(self, path: str, value: Json | list[Json], version: str, **more: Any) -> None:
        write_json(self.meta(path, version, **more), value)

    def picture(self, path: str, picture: Field, borders: Borders = NO_BORDERS, indexed: bool = True) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        (save_indexed if indexed else save)(file, picture)
        with Image.open(file) as image:  # The trim is that of the saved texels, whose faintest may have gone.
            saved = np.asarray(image.convert("RGBA")) / 255
        self.meta(path, "2.3.4", type="sprite", wrapMode="clamp", filterMode="bilinear", premultiplyAlpha=False,
                  genMipmaps=False, packable=True, width=saved.shape[1], height=len(saved), platformSettings={},
                  subMetas={file.stem: frame_meta(f"{path}/{file.stem}", path, saved, borders)})
