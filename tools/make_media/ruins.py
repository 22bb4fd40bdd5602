"""Lights the ruined courtyard and writes it as binary glTF, with one unlit primitive for each texture."""

from pathlib import Path

import numpy as np
from glb import Glb
from noise import Field, fbm
from paint import mix, step
from ruins_layout import FLAMES, build
from ruins_light import bake
from ruins_textures import TEXTURES

# The engine multiplies colours as they are stored, so the light is stored ready for display, not linear.
GAMMA = 2.2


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
    light = (1 - np.exp(-1.5 * bake(points, normals, faces, FLAMES)))**(1 / GAMMA)
    colours = tints * np.where(glows[:, None], 1, light * _weathering(points))
    colours = np.round(255 * np.hstack([colours, np.ones((len(points), 1))]))
    glb, primitives = Glb(), []
    for name, (_, picture) in TEXTURES.items():
        used, indices = np.unique(faces[materials[faces[:, 0]] == name], return_inverse=True)
        primitives.append(glb.primitive(indices, glb.material(name, picture(), "jpeg", unlit=True),
                                        POSITION=points[used].round(4), TEXCOORD_0=uvs[used], COLOR_0=colours[used]))
    mesh = glb.add("meshes", {"name": "ruins", "primitives": primitives})
    glb.add("scenes", {"nodes": [glb.add("nodes", {"name": "ruins", "mesh": mesh})]})
    glb.save(path)
