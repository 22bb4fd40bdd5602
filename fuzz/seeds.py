#!/usr/bin/env python3
"""Fills corpus/ from media/ and from the files that the tests write, with a dictionary for each format."""

import hashlib
import json
import os
import plistlib
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "fuzz/corpus"
LARGEST = 60_000
TESTS = "files archives scenery creator:: irr:: mesh:: spine:: sprite:: tile_map::".split()
PICTURES = {".png", ".jpg", ".wav"}

# Where under engine/src each format's words are.
PARSERS = {
    **{name: [f"mesh/formats/{name}"] for name in "b3d bsp fbx gltf md2 md3 ms3d obj ply stl x".split()},
    "3ds": [],
    "dae": ["mesh/formats/collada"],
    "binary-fbx": ["mesh/formats/fbx"],
    "binary-x": ["mesh/formats/x"],
    "glb": ["mesh/formats/gltf"],
    "mtl": ["mesh/formats/obj"],
    "shader": ["mesh/formats/bsp"],
    "irr": ["irr"],
    "irrmesh": ["irr/irrmesh", "irr/assets/material"],
    "plist-atlas": ["io/plist", "sprite/atlas/plist"],
    "binary-plist": ["sprite/atlas/plist"],
    "json-atlas": ["sprite/atlas/json"],
    "animations": ["io/plist", "sprite/animation"],
    "particles": ["io/plist", "sprite/particles"],
    "fnt": ["text"],
    "ttf": [],
    "tmx": ["sprite/tile_map"],
    "tmj": ["sprite/tile_map"],
    "pvr": ["graphics/texture_file"],
    "hdr": [],
    "exr": ["graphics/texture_file/float_formats"],
    "spine-json": ["spine/json", "spine/data", "spine/bone", "spine/version"],
    "spine-atlas": ["spine/atlas"],
    "skel": ["spine/version"],
    "creator-scene": ["creator/components", "creator/document", "creator/value"],
    "creator-clip": ["creator/clip"],
    "creator-meta": ["creator/project", "creator/assets", "creator/build"],
    "creator-build": ["creator/database"],
    "zip": [],
}


def add(name, main, others=()):
    """See src/bundle.rs."""
    seed = main + b"".join(b"\n@@@ %s\n%s" % (path.encode(), content) for path, content in others)
    if len(seed) <= LARGEST:
        (CORPUS / name / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def content_of(path):
    content = b"" if path.suffix in PICTURES else path.read_bytes()
    try:
        return json.dumps(json.loads(content), separators=(",", ":")).encode()
    except (ValueError, RecursionError):
        return content


def beside(path, *extensions):
    return [(it.name, it.read_bytes()) for it in sorted(path.parent.iterdir()) if it.suffix.lower() in extensions]


def add_file(path):
    kind, content = path.suffix[1:].lower(), content_of(path)
    atlases = [("input.atlas", it[1]) for it in beside(path, ".atlas") if it[0].startswith(path.stem + ".")]
    atlases = atlases or [("input.atlas", (ROOT / "tests/data/samples/rig.atlas").read_bytes())]
    if kind == "obj":
        libraries = beside(path, ".mtl")
        add("obj", content[: content.rfind(b"\n", 0, 3000) + 1])
        if libraries:
            add("mtl", content if len(content) < 500 else b"mtllib " + libraries[0][0].encode(), libraries)
    elif path.name == "art.pk3":
        level = zipfile.ZipFile(path.with_name("map.pk3")).read("maps/a.bsp")
        # Without its lightmap, which is the last lump and nearly all of the file.
        level = level[:124] + bytes(20) + level[144 : -128 * 128 * 3]
        script = zipfile.ZipFile(path).read("Scripts/FX.Shader")
        add("shader", b"", [("maps/a.bsp", level), ("art/a.jpg", b""), ("art/b.tga", b""), ("scripts/a.shader", script)])
    elif kind == "fbx" and content.startswith(b"Kaydara"):
        add("binary-fbx", content)
    elif kind == "x":
        add("binary-x" if content[8:11] != b"txt" else "x", content)
    elif kind == "plist" and content.startswith(b"bplist"):
        add("binary-plist", content)
    elif kind == "plist" and b"maxParticles" in content:
        add("particles", content)
    elif kind == "plist" and b">animations<" in content:
        add("animations", content, [it for it in beside(path, ".plist") if it[0].encode() in content])
    elif kind == "plist" and b">frames<" in content:
        add("plist-atlas", content)
        if content.startswith(b"<?xml version"):
            add("binary-plist", plistlib.dumps(plistlib.loads(content), fmt=plistlib.FMT_BINARY))
    elif kind == "json" and b'"bones"' in content:
        for version in b"2.1 3.5 3.8 4.2 4.3".split():
            add("spine-json", content.replace(b'"4.2.', b'"' + version + b"."), atlases)
        add("spine-atlas", b'{"bones":[]}' if len(content) > 1000 else content, atlases)
    elif kind == "json" and b'"frames"' in content:
        add("json-atlas", content)
    elif kind in ("pkm", "ccz", "gz", "dds", "ktx", "ktx2", "astc", "pk3"):
        add("zip" if kind == "pk3" else "pvr", content)
    elif kind in PARSERS:
        others = {"skel": atlases, "tmx": beside(path, ".tsx", ".tx"), "irr": beside(path, ".obj", ".b3d", ".md2")}
        add(kind, content, [it for it in others.get(kind, []) if len(it[1]) < 5000])


def add_project(folder):
    """Each asset, with those that it needs, as a project of its own."""
    metas = {meta: content_of(meta) for meta in folder.glob("assets/**/*.meta") if meta.with_suffix("").is_file()}
    uuids = lambda text: set(re.findall(rb"[0-9a-f]{8}-[0-9a-f-]{27}", text))
    for meta in metas:
        asset = meta.with_suffix("")
        wanted = uuids(content_of(asset) + metas[meta])
        needed = [it for it in metas if it == meta or uuids(metas[it]) & wanted or it.stem.startswith(asset.stem + ".")]
        needed += list(asset.parent.glob("*.png.meta"))[:3] if asset.suffix == ".pac" else []
        paths = {path for it in needed for path in (it, it.with_suffix("")) if path.is_file()}
        files = [(f"game/{path.relative_to(folder)}", content_of(path)) for path in sorted(paths)]
        name = {".fire": "scene", ".prefab": "scene", ".anim": "clip"}.get(asset.suffix, "meta")
        add(f"creator-{name}", b"", [("game/project.json", b"{}")] + [it for it in files if len(it[1]) < 20_000])


def add_build(folder):
    files = [(f"game/{it.relative_to(folder)}", content_of(it)) for it in sorted(folder.rglob("*")) if it.is_file()]
    add("creator-build", b"", [it for it in files if len(it[1]) < 5000])


def add_all(folder):
    for path in sorted(folder.rglob("*")):
        if path.name == "project.json":
            add_project(path.parent)
        elif path.name == "uuid-to-mtime.json" or path.name == "src":
            add_build(path.parent)
        elif path.is_file() and path.stat().st_size < 1_000_000:
            add_file(path)


def write_dictionary(name):
    parts = [ROOT / "engine/src" / part for part in PARSERS[name]]
    sources = [file for part in parts for file in [*part.rglob("*.rs"), *part.parent.glob(part.name + ".rs")]]
    words = {word for file in sources for word in re.findall(r'"[\w.$:!-]+"', file.read_text(), re.ASCII)}
    (CORPUS / f"{name}.dict").write_text("".join(word + "\n" for word in sorted(words | {'"0"'})))


for name in PARSERS:
    (CORPUS / name).mkdir(parents=True, exist_ok=True)
    write_dictionary(name)
add_all(ROOT / "media")
add_all(ROOT / "tests/data/samples")
with tempfile.TemporaryDirectory() as kept:
    environment = {**os.environ, "TMPDIR": kept, "MARSHLIGHT_KEEP_FILES": "1"}
    subprocess.run(["cargo", "test", "--test", "integration", "--", *(sys.argv[1:] or TESTS)], cwd=ROOT, env=environment)
    add_all(Path(kept))
for name in PARSERS:
    print(name, len(list((CORPUS / name).iterdir())))
