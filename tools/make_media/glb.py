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
ATTRIBUTES = {"POSITION": "f4", "NORMAL": "f4", "TEXCOORD_0": "f4", "COLOR_0": "u2", "JOINTS_0": "u1",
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
        """COLOR_0 is linear RGBA in 0..1. It is stored in 16 bits, since 8 would band in the shade."""
        if "COLOR_0" in attributes:
            attributes["COLOR_0"] = np.round(65535 * np.clip(attributes["COLOR_0"], 0, 1))
        made = {name: self.accessor(values, ATTRIBUTES[name], VERTICES, name == "POSITION")
                for name, values in attributes.items()}
        if "COLOR_0" in made:
            self.json["accessors"][made["COLOR_0"]]["normalized"] = True
        return {"attributes": made, "indices": self.accessor(triangles.ravel(), "u2", INDICES), "material": material}

    def texture(self, name: str, picture: Field, form: str) -> Json:
        """Embeds a repeating texture as "png" or "jpeg", and returns a material's reference to it."""
        file = io.BytesIO()
        pixels = np.round(np.clip(picture, 0, 1) * 255).astype(np.uint8)
        Image.fromarray(pixels).save(file, form, quality=84, optimize=True)
        image = self.add("images", {"name": name, "mimeType": f"image/{form}",
                                    "bufferView": self._view(file.getvalue())})
        self.json["samplers"] = [{"magFilter": 9729, "minFilter": 9987}]
        return {"index": self.add("textures", {"source": image, "sampler": 0})}

    def extension(self, name: str, value: Json) -> Json:
        """Declares an extension as used, and returns the member that gives it to an object."""
        self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", []), name})
        return {"extensions": {name: value}}

    def save(self, path: Path) -> None:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
