"""Assembles the marsh warden, a skinned and animated frog, as binary glTF."""

from pathlib import Path

import numpy as np
from glb import Glb, Json
from lofts import normals, triangles
from noise import Field
from warden_body import Part, parts
from warden_moves import MOVES
from warden_rig import JOINTS, offset, place

NAMES = list(JOINTS)
SHEET, MARGIN = 512, 6
# Left, top, width and height of each part's patch of the texture. The face has the first.
PATCHES = [(0, 0, 512, 192), *((128 * i, 192, 128, 128) for i in range(4)),
           *((64 * i, 320, 64, 64) for i in range(8)), *((128 * i, 384, 128, 128) for i in range(4))]


def _stretch(values: Field, size: int) -> Field:
    """Resamples the first axis at the texels of a patch. The margins repeat the ends."""
    at = np.clip((np.arange(size) + 0.5 - MARGIN) / (size - 2 * MARGIN), 0, 1) * (len(values) - 1)
    low = np.minimum(at.astype(int), len(values) - 2)
    return values[low] + (values[low + 1] - values[low]) * (at - low)[:, None, None]


def _paint(sheet: Field, part: Part, patch: tuple[int, int, int, int]) -> Field:
    """Paints the part's patch with colour, roughness and metalness, and returns its texture coordinates."""
    left, top, width, height = patch
    rows, columns = part.grid.shape[:2]
    u, v = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    texels = _stretch(_stretch(np.dstack([part.grid, v]).swapaxes(0, 1), width).swapaxes(0, 1), height)
    sheet[top:top + height, left:left + width, 3:] = part.finish.roughness, part.finish.metallic
    sheet[top:top + height, left:left + width, :3] = part.paint(texels[..., :3], texels[..., 3])
    inner = np.dstack([u, v]).reshape(-1, 2) * (width - 2 * MARGIN, height - 2 * MARGIN)
    return (inner + (left + MARGIN, top + MARGIN)) / SHEET


def _material(glb: Glb, sheet: Field) -> int:
    # A patch has one finish, so that map can be coarse. glTF reads roughness from green, and metalness from blue.
    finishes = sheet[::2, ::2, 2:] * (0, 1, 1)
    return glb.add("materials", {"name": "warden", "pbrMetallicRoughness": {
        "baseColorTexture": glb.texture("warden", sheet[..., :3], "png"),
        "metallicRoughnessTexture": glb.texture("finishes", finishes, "png")}})


def _primitive(glb: Glb) -> Json:
    sheet, pieces, faces, count = np.zeros((SHEET, SHEET, 5)), [], [], 0
    across = [NAMES.index(name.translate(str.maketrans("LR", "RL"))) for name in NAMES]
    face, *rest = parts()
    rest.sort(key=lambda part: -part.grid.size)
    for part, patch in zip([face, *rest], sorted(PATCHES, key=lambda patch: -patch[2]), strict=True):
        points, uvs = part.grid.reshape(-1, 3), _paint(sheet, part, patch)
        shares = {part.weights: 1} if isinstance(part.weights, str) else part.weights(points)
        weights = np.stack([shares.get(name, 0) + np.zeros(len(points)) for name in NAMES], -1)
        for sign in (1, -1)[:1 + part.paired]:
            pieces.append((points * (sign, 1, 1), normals(part.grid) * (sign, 1, 1), uvs,
                           weights if sign > 0 else weights[:, across]))
            faces.append(triangles(part.grid)[:, ::sign] + count)
            count += len(points)
    used, indices = np.unique(np.concatenate(faces), return_inverse=True)
    points, outward, uvs, weights = (np.concatenate(column)[used] for column in zip(*pieces))
    joints = np.argsort(-weights, 1, kind="stable")[:, :4]
    weights = np.take_along_axis(weights, joints, 1).round(4)
    return glb.primitive(indices, _material(glb, sheet), POSITION=points, NORMAL=outward,
                         TEXCOORD_0=uvs, JOINTS_0=joints * (weights > 0), WEIGHTS_0=weights / weights.sum(1)[:, None])


def _quaternion(m: Field) -> Field:
    """For turns of less than 180 degrees."""
    q = np.array([m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + np.trace(m)])
    return q / np.linalg.norm(q)


def _animate(glb: Glb) -> None:
    """Every animation drives every joint, so that none inherits a pose from the one before."""
    for name, (seconds, keys, move) in MOVES.items():
        phases = np.linspace(0, 1, keys + 1)
        poses, times = [move(t % 1) for t in phases], glb.accessor(phases * seconds, bounds=True)
        tracks = [(0, "translation", [pose.hips for pose in poses]),
                  *((i, "rotation", [_quaternion(pose.turns[joint]) for pose in poses])
                    for i, joint in enumerate(NAMES))]
        glb.add("animations", {
            "name": name,
            "samplers": [{"input": times, "output": glb.accessor(np.array(values))} for _, _, values in tracks],
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path, _) in enumerate(tracks)]})


def write(path: Path) -> None:
    glb = Glb()
    for name in NAMES:
        children = [i for i, child in enumerate(NAMES) if JOINTS[child][0] == name]
        glb.add("nodes", {"name": name, "translation": offset(name).round(4).tolist()}
                | ({"children": children} if children else {}))
    unbind = np.tile(np.eye(4), (len(NAMES), 1, 1))
    unbind[:, 3, :3] = [-place(name) for name in NAMES]
    skin = glb.add("skins", {"joints": list(range(len(NAMES))), "skeleton": 0,
                             "inverseBindMatrices": glb.accessor(unbind)})
    mesh = glb.add("meshes", {"name": "warden", "primitives": [_primitive(glb)]})
    glb.add("scenes", {"nodes": [0, glb.add("nodes", {"name": "warden", "mesh": mesh, "skin": skin})]})
    _animate(glb)
    glb.save(path)
