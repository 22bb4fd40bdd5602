"""Trees of nodes, and their flattening into the arrays of Cocos Creator 2.3's scenes and prefabs."""

import math
from dataclasses import dataclass, field
from typing import Any

from market_files import Json, asset, short_id, uuid_of


def vec2(x: float, y: float) -> Json:
    return {"__type__": "cc.Vec2", "x": x, "y": y}


def size(width: float, height: float) -> Json:
    return {"__type__": "cc.Size", "width": width, "height": height}


def colour(code: str) -> Json:
    return {"__type__": "cc.Color", **dict(zip("rgb", bytes.fromhex(code))), "a": 255}


@dataclass
class Item:
    """An object with its own place in the array."""
    kind: str
    fields: Json


@dataclass
class Named:
    """A reference to the one node of this name."""
    name: str


@dataclass
class Node:
    name: str
    at: tuple[float, float] = (0, 0)
    box: tuple[float, float] = (0, 0)
    components: list[Item] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)
    anchor: tuple[float, float] = (0.5, 0.5)
    tint: str = "ffffff"
    opacity: int = 255
    scale: float = 1
    angle: float = 0

    def looks(self) -> Json:
        half = math.radians(self.angle) / 2
        trs = [*self.at, 0, 0, 0, round(math.sin(half), 9), round(math.cos(half), 9), self.scale, self.scale, 1]
        return {"_opacity": self.opacity, "_color": colour(self.tint), "_contentSize": size(*self.box),
                "_anchorPoint": vec2(*self.anchor),
                "_trs": {"__type__": "TypedArray", "ctor": "Float64Array", "array": trs},
                "_eulerAngles": {"__type__": "cc.Vec3", "x": 0, "y": 0, "z": self.angle},
                "_skewX": 0, "_skewY": 0, "_is3DNode": False, "_groupIndex": 0, "groupIndex": 0}


class _Array:
    def __init__(self, path: str, first: Json) -> None:
        self.path, self.items, self.is_prefab = path, [first], path.endswith(".prefab")
        self.named: dict[str, list[Json]] = {}

    def add(self, kind: str, fields: Json) -> Json:
        self.items.append({"__type__": kind, **fields})
        return {"__id__": len(self.items) - 1}

    def _id(self, key: str) -> str:
        return "" if self.is_prefab else short_id(f"{self.path}#{key}")

    def node(self, node: Node, parent: Json | None, trail: str = "") -> Json:
        trail += f"/{node.name}"
        me = self.add("cc.Node", {"_name": node.name, "_objFlags": 0, "_parent": parent})
        item = self.items[-1]
        self.named.setdefault(node.name, []).append(me)
        item |= {"_children": [self.node(child, me, trail) for child in node.children], "_active": True}
        item["_components"] = [self.add(part.kind, {"_name": "", "_objFlags": 0, "node": me, "_enabled": True,
                                                    **part.fields, "_id": self._id(f"{trail}:{part.kind}")})
                               for part in node.components]
        info = {"root": {"__id__": 1}, "asset": asset(self.path), "fileId": short_id(self.path + trail), "sync": False}
        item |= {"_prefab": self.add("cc.PrefabInfo", info) if self.is_prefab else None, **node.looks(),
                 "_id": self._id(trail)}
        return me

    def _linked(self, value: Any) -> Any:
        if isinstance(value, Named):
            (only,) = self.named[value.name]
            return only
        if isinstance(value, Item):
            return self.add(value.kind, value.fields)
        if isinstance(value, dict):
            return {key: self._linked(inner) for key, inner in value.items()}
        return [self._linked(inner) for inner in value] if isinstance(value, list) else value

    def finish(self) -> list[Json]:
        return [self._linked(item) for item in self.items]  # Linking appends items, which the loop then reaches.


def scene(path: str, canvas: Node, auto_release: bool = False) -> list[Json]:
    array = _Array(path, {"__type__": "cc.SceneAsset", "_name": "", "_objFlags": 0, "_native": "",
                          "scene": {"__id__": 1}})
    root = array.add("cc.Scene", {"_objFlags": 0, "_parent": None, "_children": [{"__id__": 2}], "_active": True,
                                  "_components": [], "_prefab": None, **Node("", anchor=(0, 0)).looks(),
                                  "autoReleaseAssets": auto_release, "_id": uuid_of(path)})
    array.node(canvas, root)
    return array.finish()


def prefab(path: str, root: Node) -> list[Json]:
    array = _Array(path, {"__type__": "cc.Prefab", "_name": "", "_objFlags": 0, "_native": "", "data": {"__id__": 1},
                          "optimizationPolicy": 0, "asyncLoadAssets": False, "readonly": False})
    array.node(root, None)
    return array.finish()
