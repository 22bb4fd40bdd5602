"""Lights the ruined courtyard and writes it as binary glTF, with one unlit primitive for each texture."""

from pathlib import Path

import numpy as np
from glb import Glb
from noise import Field, fbm
from paint import mix, step, to_linear
from ruins_layout import FLAMES, build
from ruins_light import bake
from ruins_textures import TEXTURES

# Khronos PBR Neutral takes off up to 0.04 for the glare that a lit surface has. An unlit one has none, so this much
# is baked in. Without it, the shade turns to a saturated black.
GLARE = 0.014


def _weathering(points: Field) -> Field:
    """Patches of moss, thickest near the ground and the walls. They also hide the textures' repeats."""
    damp = fbm(points * 0.28, 3, 3) + 0.25 * step(1.8, 0, points[:, 1]) + 0.3 * step(13, 20, abs(points).max(1))
    return mix(np.ones_like(points), "a8d49c", 0.7 * step(0.3, 1, damp))


def write(path: Path) -> None:
    patches = build().patches
    sizes = [len(patch.points) for patch in patches]
    points, normals, uvs = (np.concatenate([getattr(patch, name) for patch in patches])
                            for name in ("points", "normals", "uvs"))
    materials, tints, glows = (np.repeat([getattr(patch, name) for patch in patches], sizes, 0)
                               for name in ("material", "tint", "glows"))
    faces = np.concatenate([patch.faces + first for patch, first in zip(patches, np.cumsum([0, *sizes]))])
    light = 1 - np.exp(-1.5 * bake(points, normals, faces, FLAMES))
    colours = to_linear(tints) * np.where(glows[:, None], 1, light * to_linear(_weathering(points)))
    glb, primitives = Glb(), []
    for name, (_, paint) in TEXTURES.items():
        used, indices = np.unique(faces[materials[faces[:, 0]] == name], return_inverse=True)
        picture = paint()
        surface = {"baseColorTexture": glb.texture(name, picture, "jpeg"), "metallicFactor": 0,
                   "roughnessFactor": 0.15 if name == "water" else 0.9}
        material = glb.add("materials", {"name": name, "pbrMetallicRoughness": surface}
                           | glb.extension("KHR_materials_unlit", {}))
        glared = colours[used] + GLARE / to_linear(picture).mean((0, 1))
        primitives.append(glb.primitive(indices, material, POSITION=points[used].round(4), NORMAL=normals[used],
                                        TEXCOORD_0=uvs[used], COLOR_0=np.hstack([glared, np.ones((len(used), 1))])))
    mesh = glb.add("meshes", {"name": "ruins", "primitives": primitives})
    glb.add("scenes", {"nodes": [glb.add("nodes", {"name": "ruins", "mesh": mesh})]})
    glb.save(path)
