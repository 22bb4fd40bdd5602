//! The node kind of a tile layer. Painting visits only the cells in view, so a frame's cost does not grow with the map.

use std::cell::RefCell;

use super::cells::{Cell, CellArea, Cells};
use super::layer::LayerBase;
use super::layer_info::LayerInfo;
use super::properties::MapProperties;
use super::tile::{Tile, TileQuad};
use super::tile_set::TileSet;
use crate::base::{IntoVec2, Rect, Vec2, vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::video::Canvas;

/// A handle to a [`TileLayer`].
pub type TileLayerNode = Node<TileLayer>;

/// The node kind that draws one tile layer of a map, with nearest-neighbour filtering.
#[doc(alias = "TMXLayer")]
#[derive(Clone, Debug)]
pub struct TileLayer {
    base: LayerBase,
    cells: Cells,
    /// Scratch space for sorting the tiles in view. It is kept so that painting does not allocate.
    visible_tiles: RefCell<Vec<VisibleTile>>,
}

#[derive(Clone, Copy, Debug)]
struct VisibleTile {
    cell: Cell,
    tile: Tile,
}

/// A tile, and the cell that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub struct PlacedTile {
    pub column: u32,
    pub row: u32,
    pub tile: Tile,
}

impl TileLayer {
    pub(super) fn new(base: LayerBase, cells: Cells) -> Self {
        Self { base, cells, visible_tiles: RefCell::default() }
    }

    /// The cell at `column` and `row`, or `None` if that is off the map.
    fn cell(&self, column: u32, row: u32) -> Option<Cell> {
        let grid = &self.base.map.grid;
        Some(grid.cell(column, row)).filter(|&cell| grid.area.contains(cell))
    }

    /// The quad of `tile` in `cell`, when it shows an image of `image_size` pixels. An animation frame of another size
    /// than its tile is stretched to the tile's size.
    fn tile_quad(&self, cell: Cell, tile: Tile, set: &TileSet, image_size: Vec2) -> TileQuad {
        let map = &*self.base.map;
        let tile_size = set.collection_image_size(tile.gid).unwrap_or(image_size);
        let box_size = set.box_in_layer(tile_size, map.grid.tile_size(), map.grid.points_per_pixel);
        set.fit_into_box(tile, image_size, box_size, map.is_hexagonal()).translated(map.grid.cell_origin(cell))
    }
}

impl ISceneNode for TileLayer {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let map = &*self.base.map;
        let margin = vec2(map.max_tile_extent, map.max_tile_extent);
        let area = match self.base.begin_paint(node, canvas) {
            Some(visible) => map.grid.cells_in(Rect::at(visible.min() - margin, visible.size() + margin * 2.0)),
            None => CellArea::ALL,
        };
        let mut visible_tiles = self.visible_tiles.borrow_mut();
        self.cells.for_each_in(&area, |cell, raw_gid| {
            if let Some(tile) = Tile::from_raw_gid(raw_gid) {
                visible_tiles.push(VisibleTile { cell, tile });
            }
        });
        visible_tiles.sort_unstable_by_key(|visible| map.grid.sort_key(visible.cell));

        let time_ms = node.own_time_ms();
        for VisibleTile { cell, tile } in visible_tiles.drain(..) {
            if let Some(set) = map.tile_set_of(tile.gid)
                && let Some((texture, region)) = set.image_at_time(tile.gid, time_ms)
            {
                self.tile_quad(cell, tile, set, region.size()).draw(texture, region, canvas);
            }
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl TileLayerNode {
    /// The tile in a cell. `None` if the cell is empty or off the map.
    #[doc(alias = "getTileGIDAt")]
    pub fn tile_at(&self, column: u32, row: u32) -> Option<Tile> {
        self.get_or(None, |layer| Tile::from_raw_gid(layer.cells.get(layer.cell(column, row)?)))
    }

    /// Puts a tile into a cell, or with `None` empties the cell. A cell that is off the map is ignored.
    #[doc(alias = "setTileGID", alias = "removeTileAt")]
    pub fn set_tile(&self, column: u32, row: u32, tile: impl Into<Option<Tile>>) {
        let raw_gid = tile.into().map_or(0, Tile::to_raw_gid);
        self.set(|layer| {
            if let Some(cell) = layer.cell(column, row) {
                layer.cells.set(cell, raw_gid);
            }
        });
    }

    /// All tiles of the layer, row by row from the top. The empty parts of an infinite map cost no time.
    pub fn tiles(&self) -> Vec<PlacedTile> {
        self.get_or(Vec::new(), |layer| {
            let grid = &layer.base.map.grid;
            let mut tiles = Vec::new();
            layer.cells.for_each_in(&grid.area, |cell, raw_gid| {
                if let Some(tile) = Tile::from_raw_gid(raw_gid) {
                    let (column, row) = grid.column_and_row(cell);
                    tiles.push(PlacedTile { column, row, tile });
                }
            });
            tiles
        })
    }

    /// Converts a `point` of a tile's image to the layer's space, with the position and the flips of the tile in this
    /// cell. Use it for the corners of [collision shapes](super::TileInfo::collision_shapes). `None` if the cell is
    /// empty.
    pub fn tile_to_layer(&self, column: u32, row: u32, point: impl IntoVec2) -> Option<Vec2> {
        let point = point.into_vec2();
        self.get_or(None, |layer| {
            let cell = layer.cell(column, row)?;
            let tile = Tile::from_raw_gid(layer.cells.get(cell))?;
            let set = layer.base.map.tile_set_of(tile.gid)?;
            let (_, region) = set.picture_of(tile.gid)?;
            let TileQuad { origin, right, up } = layer.tile_quad(cell, tile, set, region.size());
            let size = region.size() * layer.base.map.grid.points_per_pixel;
            Some(origin + right * point.x / size.x + up * point.y / size.y)
        })
    }

    /// The layer's custom properties, as text.
    pub fn properties(&self) -> MapProperties {
        self.info().properties
    }

    /// The layer's id, class, typed properties and parent group.
    pub fn info(&self) -> LayerInfo {
        self.get_or(None, |layer| Some(LayerInfo::clone(&layer.base.info))).unwrap_or_default()
    }
}
