"""Assembles the windmill as binary glTF: a tree of named nodes, with a light, extras, variants and a clip."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import windmill_parts as parts
from glb import Glb, Json
from lofts import unit
from mesh import Material, Mesh
from noise import Field
from paint import normal_map, rgb, to_linear
from windmill_textures import TEXTURES

# The variants, and the colours in which each differs from the default.
SEASONS: dict[str, dict[Material, str]] = {
    "spring": {},
    "autumn": {parts.GRASS: "b0a44c", parts.LEAVES: "e07c28", parts.CANVAS: "f8d090"},
    "winter": {parts.GRASS: "f4f8ff", parts.LEAVES: "dce8f4", parts.ROOF: "f4f8ff", parts.CANVAS: "d85048"},
}
METALS = {parts.BRASS: 0.35, parts.IRON: 0.55}  # With their roughness.
TURN_SECONDS = 12


def _planar_uvs(corners: Field, tile: float) -> Field:
    """Lays a texture flat on each triangle, upright where the triangle is not level."""
    facing = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    right = unit(np.where(abs(facing[:, 1:2]) > 0.999, (1, 0, 0), np.cross((0, 1, 0), facing)))
    return corners @ np.dstack([right, np.cross(right, facing)]) / tile


class Writer:
    def __init__(self) -> None:
        self.glb = Glb()
        self.materials: dict[Material, int] = {}
        self.maps = {name: self._embed_maps(name) for name in TEXTURES}

    def _embed_maps(self, name: str) -> list[Json]:
        maps = TEXTURES[name][1]()
        roughness = maps.roughness[::2, ::2, None] * (0, 1, 0)
        pictures = {"colour": maps.colour, "roughness": roughness, "normals": normal_map(maps.height, 1.2)}
        return [self.glb.texture(f"{name} {kind}", picture, "jpeg") for kind, picture in pictures.items()]

    def _material(self, material: Material) -> int:
        if material not in self.materials:
            surface: Json = {"baseColorFactor": [*to_linear(rgb(material.colour)).round(4).tolist(), 1],
                             "metallicFactor": int(material in METALS), "roughnessFactor": METALS.get(material, 0.75)}
            entry: Json = {"name": material.name, "pbrMetallicRoughness": surface}
            if material.texture:
                colour, roughness, entry["normalTexture"] = self.maps[material.texture]
                surface |= {"baseColorTexture": colour, "metallicRoughnessTexture": roughness, "roughnessFactor": 1}
            if rgb(material.emission).any():
                entry["emissiveFactor"] = to_linear(rgb(material.emission)).round(4).tolist()
                entry |= self.glb.extension("KHR_materials_emissive_strength", {"emissiveStrength": 1.3})
            self.materials[material] = self.glb.add("materials", entry)
        return self.materials[material]

    def _primitive(self, material: Material, corners: Field, normals: Field) -> Json:
        uvs = [_planar_uvs(corners, TEXTURES[material.texture][0])] if material.texture else []
        columns = np.dstack([corners, normals, *uvs]).reshape(3 * len(corners), -1)
        vertices, indices = np.unique(columns.round(4) + 0.0, axis=0, return_inverse=True)
        mapped = {"TEXCOORD_0": vertices[:, 6:]} if uvs else {}
        primitive = self.glb.primitive(indices, self._material(material), POSITION=vertices[:, :3],
                                       NORMAL=unit(vertices[:, 3:6]), **mapped)
        mappings = [{"material": self._material(replace(material, name=f"{season} {material.name}",
                                                        colour=colours[material])), "variants": [index]}
                    for index, (season, colours) in enumerate(SEASONS.items()) if material in colours]
        return primitive | (self.glb.extension("KHR_materials_variants", {"mappings": mappings}) if mappings else {})

    def node(self, name: str, mesh: Mesh, **members: object) -> int:
        primitives = []
        for material, triangles in mesh.triangles.items():
            corners = np.array([[point for point, _, _ in triangle] for triangle in triangles])
            normals = np.array([[normal for _, _, normal in triangle] for triangle in triangles])
            primitives.append(self._primitive(material, corners, normals))
        index = self.glb.add("meshes", {"name": name, "primitives": primitives})
        return self.glb.add("nodes", {"name": name, "mesh": index, **members})


def _add_turning(glb: Glb, sails: int) -> None:
    laps = np.linspace(0, 1, 5)
    turns = np.stack([0 * laps, 0 * laps, -np.sin(np.pi * laps), np.cos(np.pi * laps)], 1)
    sampler = {"input": glb.accessor(laps * TURN_SECONDS, bounds=True), "output": glb.accessor(turns.round(7))}
    glb.add("animations", {"name": "turn", "samplers": [sampler],
                           "channels": [{"sampler": 0, "target": {"node": sails, "path": "rotation"}}]})


def write(path: Path) -> None:
    writer = Writer()
    glb = writer.glb
    sails = writer.node("sails", parts.sails(), translation=parts.HUB)
    door = writer.node("door", parts.door(), translation=parts.HINGE, extras={"open_degrees": 105})
    plants = [writer.node("tulips", parts.tulips(), extras={"season": "spring"}),
              writer.node("pumpkins", parts.pumpkins(), extras={"season": "autumn"}),
              writer.node("snowman", parts.snowman(), extras={"season": "winter"})]
    glb.add("scenes", {"nodes": [
        writer.node("tower", parts.tower(), children=[sails, door]),
        writer.node("cottage", parts.cottage()),
        writer.node("garden", parts.garden(), children=plants),
        writer.node("lantern", parts.lantern(), translation=parts.LANTERN,
                    **glb.extension("KHR_lights_punctual", {"light": 0}))]})
    flame = {"name": "flame", "type": "point", "color": [1, 0.5, 0.16], "intensity": 22, "range": 7}
    glb.json["extensions"] = (
        glb.extension("KHR_lights_punctual", {"lights": [flame]})["extensions"]
        | glb.extension("KHR_materials_variants", {"variants": [{"name": name} for name in SEASONS]})["extensions"])
    _add_turning(glb, sails)
    glb.save(path)
