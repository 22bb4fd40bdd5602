"""Regenerates media/. Run `python3 tools/make_media [FILE ...]`; with no names it makes every file."""

import sys

sys.dont_write_bytecode = True  # Set before the imports below, to keep __pycache__ out of the tree.

from collections.abc import Callable
from functools import partial
from pathlib import Path

import atlas
import backdrop
import hanzi
import island
import islet
import knight
import lakeside
import lighthouse
import market_project
import planets
import ruins
import sparks
import sprites
import surfaces
import title
import valley
import warden
import windmill
from noise import Field
from paint import save

MEDIA = Path(__file__).resolve().parents[2] / "media"
PICTURES: dict[str, Callable[[], Field]] = {
    "crate.png": surfaces.crate,
    "flagstones.jpg": surfaces.flagstones,
    "marble.jpg": surfaces.marble,
    "earth.jpg": planets.earth,
    "sun.jpg": planets.sun,
    "moon.jpg": planets.moon,
    "desert_planet.jpg": planets.desert_planet,
    "gas_giant.jpg": planets.gas_giant,
    "rings.png": planets.rings,
    "stars.jpg": planets.stars,
    "glow.png": sprites.glow,
    **{f"flame{i}.png": partial(sprites.flame, i) for i in range(sprites.FLAME_FRAMES)},
    lighthouse.TOWER.texture: lighthouse.tower_texture,
    islet.GROUND.texture: islet.ground_texture,
    "valley_heights.png": valley.heights,
    "valley.jpg": valley.colours,
    "valley_detail.png": valley.detail,
    "sky.jpg": valley.sky,
    "backdrop.jpg": backdrop.backdrop,
}
# These write the named file, and whatever is made in one piece with it.
WRITERS: dict[str, Callable[[Path], None]] = {
    "lighthouse.obj": lambda path: lighthouse.diorama().save(path),
    "game.plist": atlas.write,
    "game_animations.plist": atlas.write_animations,
    "title.fnt": title.write,
    "hanzi.ttf": hanzi.write,
    "island.tmx": island.write,
    "sparks.plist": sparks.write,
    "knight.json": knight.write,
    "market": market_project.write,
    "warden.glb": warden.write,
    "ruins.glb": ruins.write,
    "windmill.glb": windmill.write,
    "lakeside.hdr": lakeside.write,
}


def main(names: list[str]) -> None:
    known = [*PICTURES, *WRITERS]
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"cannot make {', '.join(unknown)}; choose from {', '.join(known)}")
    MEDIA.mkdir(exist_ok=True)
    for name in names or known:
        if name in WRITERS:
            WRITERS[name](MEDIA / name)
        else:
            save(MEDIA / name, PICTURES[name]())
        print(name)


if __name__ == "__main__":
    main(sys.argv[1:])
