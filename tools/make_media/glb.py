"""A writer of binary glTF 2.0."""

import io
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from noise import Field
from numpy.typing import NDArray
from PIL import Image

Json = dict[str, Any]
VERTICES, INDICES = 34962, 34963
COMPONENTS = {"u1": 5121, "u2": 5123, "f4": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
ATTRIBUTES = {"POSITION": "f4", "NORMAL": "f4", "TEXCOORD_0": "f4", "COLOR_0": "u1", "JOINTS_0": "u1",
              "WEIGHTS_0": "f4"}


class Glb:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "marshlight make_media"}, "scene": 0}
        self.data = bytearray()

    def add(self, table: str, entry: Json) -> int:
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def _view(self, data: bytes, target: int = 0) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def accessor(self, values: NDArray, kind: str = "f4", target: int = 0, bounds: bool = False) -> int:
        rows = np.asarray(values).astype("<" + kind).reshape(len(values), -1)
        entry = {"bufferView": self._view(rows.tobytes(), target), "componentType": COMPONENTS[kind],
                 "count": len(rows), "type": SHAPES[rows.shape[1]]}
        if bounds:
            entry |= {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        return self.add("accessors", entry)

    def primitive(self, triangles: NDArray, material: int, **attributes: NDArray) -> Json:
        """COLOR_0 is RGBA in 0..255."""
        made = {name: self.accessor(values, ATTRIBUTES[name], VERTICES, name == "POSITION")
                for name, values in attributes.items()}
        if "COLOR_0" in made:
            self.json["accessors"][made["COLOR_0"]]["normalized"] = True
        return {"attributes": made, "indices": self.accessor(triangles.ravel(), "u2", INDICES), "material": material}

    def material(self, name: str, picture: Field, form: str, unlit: bool = False) -> int:
        """A matt material with a repeating texture, embedded as "png" or "jpeg"."""
        file = io.BytesIO()
        pixels = np.round(np.clip(picture, 0, 1) * 255).astype(np.uint8)
        Image.fromarray(pixels).save(file, form, quality=84, optimize=True)
        image = self.add("images", {"name": name, "mimeType": f"image/{form}",
                                    "bufferView": self._view(file.getvalue())})
        self.json["samplers"] = [{"magFilter": 9729, "minFilter": 9987}]
        texture = {"index": self.add("textures", {"source": image, "sampler": 0})}
        entry: Json = {"name": name, "pbrMetallicRoughness": {"baseColorTexture": texture, "metallicFactor": 0}}
        if unlit:
            entry["extensions"] = {"KHR_materials_unlit": {}}
            self.json["extensionsUsed"] = ["KHR_materials_unlit"]
        return self.add("materials", entry)

    def save(self, path: Path) -> None:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
