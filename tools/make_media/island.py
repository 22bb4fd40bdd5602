"""Lays out an island with the tiles of `tiles`, and writes it as a Tiled map."""

from pathlib import Path

import numpy as np
from noise import Field, fbm
from paint import save
from shapes import box, line, oval
from tiles import GRASS, PATH, SAND, SIZE, WATER, WATER_FRAMES, ground_name, tile_set

COLUMNS, ROWS, SHEET_COLUMNS = 40, 30, 8
FLIP = 1 << 31
# Places are in cells, from the top left.
START = (20, 15)
ROADS = ["6,17 10,17 10,15 30,15 30,13 35,13", "23,8 23,9 20,9 20,25", "13,15 13,12", "25,15 25,12",
         "20,21 16,21 16,20", "17,15 17,13"]
HOUSES = [(12, 10), (24, 10), (16, 11), (22, 6), (15, 18)]
POND = 27 + 20j


def _around(grid: Field) -> Field:
    """The least of each value and its eight neighbours."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(grid, 1, "edge"), (3, 3)).min((2, 3))


def _corners() -> Field:
    """Terrain belongs to the corners of cells. Neighbours differ by one step at most, so there is always a tile."""
    x, y = np.meshgrid(np.arange(COLUMNS + 1.0), np.arange(ROWS + 1.0))
    p, wobble = x + 1j * y, fbm(np.stack([x, y], -1) / 7, 3, 2, 0.35)
    coast = np.minimum(oval(p, 19.5 + 14.8j, 16.6, 12.2) + 2 * wobble, oval(p, 36 + 26.5j, 2.6, 1.9))
    land = (coast < 0) & (oval(p, POND + 0.3 + 0.4j, 2.7, 1.8) > 0)
    grass = _around(land) & (coast < -1.9 - 1.3 * (y > 20))
    road = np.min([box(p, complex(*START) + 0.5 + 0.5j, 1.5, 1.5), *(line(p, text) for text in ROADS)], 0) < 0.5
    return np.select([road & _around(grass), grass, land], [PATH, GRASS, SAND], WATER)


def _layers(gids: dict[str, int]) -> tuple[Field, Field]:
    rng, terrain = np.random.default_rng(11), _corners()
    ground, things = np.zeros((2, ROWS, COLUMNS), np.int64)
    woods = fbm(np.stack(np.meshgrid(np.arange(COLUMNS), np.arange(ROWS)), -1) / 5, 6, 1)
    for row, column in np.ndindex(ROWS, COLUMNS):
        corners = tuple(terrain[row:row + 2, column:column + 2].ravel().tolist())
        floor, thing, luck, at = ground_name(corners), None, rng.random(), complex(column, row)
        village = abs(at - complex(*START)) < 4 or any(abs(at - complex(*h) - 0.5 - 1j) < 2.3 for h in HOUSES)
        if corners == (WATER,) * 4:
            floor = "water_0" if luck < 0.4 else floor
            thing = "lilies" if abs(at - POND) < 3 and (row + column) % 2 else None
        elif corners == (SAND,) * 4 and luck < 0.07:
            thing = "rock"
        elif corners == (GRASS,) * 4:
            floor = f"grass_{rng.integers(3)}"
            if not village and luck < 0.42 + 1.1 * woods[row, column]:
                thing = "pine" if row + 0.6 * column + rng.normal(0, 2) < 19 else ("tree", "autumn_tree")[luck < 0.13]
            elif luck > 0.8:
                thing = "rock" if luck > 0.975 and not village else f"flowers_{rng.integers(3)}"
        # Only tiles without a lit side are mirrored.
        ground[row, column] = gids[floor] | (FLIP if floor.startswith(("grass", "water")) and rng.integers(2) else 0)
        if thing:
            things[row, column] = gids[thing] | (FLIP if thing.startswith("flowers") and rng.integers(2) else 0)
    for i, (left, top) in enumerate(HOUSES):
        for row, column in np.ndindex(2, 2):
            things[top + row, left + column] = gids[f"house_{i % 2}_{row}{column}"]
    return ground, things


def write(path: Path) -> None:
    tiles = tile_set()
    sheet = np.zeros((-(-len(tiles) // SHEET_COLUMNS) * SIZE, SHEET_COLUMNS * SIZE, 4))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{COLUMNS}" height="{ROWS}" '
        f'tilewidth="{SIZE}" tileheight="{SIZE}" infinite="0" nextlayerid="4" nextobjectid="2">',
        f' <tileset firstgid="1" name="island" tilewidth="{SIZE}" tileheight="{SIZE}" '
        f'tilecount="{len(sheet) // SIZE * SHEET_COLUMNS}" columns="{SHEET_COLUMNS}">',
        f'  <image source="tiles.png" width="{sheet.shape[1]}" height="{len(sheet)}"/>',
    ]
    for i, (name, (picture, solid)) in enumerate(tiles.items()):
        row, column = divmod(i, SHEET_COLUMNS)
        sheet[row * SIZE:(row + 1) * SIZE, column * SIZE:(column + 1) * SIZE] = picture
        if solid:
            lines += [f'  <tile id="{i}">',
                      '   <properties><property name="solid" type="bool" value="true"/></properties>']
            if name == "water_0":
                frames = [f'    <frame tileid="{i + frame}" duration="300"/>' for frame in range(WATER_FRAMES)]
                lines += ["   <animation>", *frames, "   </animation>"]
            lines.append("  </tile>")
    lines.append(" </tileset>")
    layers = _layers({name: i + 1 for i, name in enumerate(tiles)})
    for i, (name, cells) in enumerate(zip(("ground", "things"), layers)):
        lines += [f' <layer id="{i + 1}" name="{name}" width="{COLUMNS}" height="{ROWS}">', '  <data encoding="csv">',
                  ",\n".join(",".join(map(str, row)) for row in cells), "</data>", " </layer>"]
    x, y = (cell * SIZE + SIZE // 2 for cell in START)
    lines += [' <objectgroup id="3" name="places">', f'  <object id="1" name="start" x="{x}" y="{y}"><point/></object>',
              " </objectgroup>", "</map>"]
    save(path.with_name("tiles.png"), sheet)
    path.write_text("\n".join(lines) + "\n", newline="\n")
