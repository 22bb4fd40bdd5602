//! A layer of tiles. Only the cells that can be seen are visited, so a map's size costs nothing a frame.

use std::ops::Range;
use std::rc::Rc;

use super::model::Map;
use super::{MapProperties, Tile};
use crate::base::{Rect, Vec2, vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::video::{Brush, Canvas, Filter, Vertex2};

/// A handle to a [`TileLayer`].
pub type TileLayerNode = Node<TileLayer>;

/// The node kind that draws one layer of a map, with the nearest texel, in rows from the top.
#[doc(alias = "TMXLayer")]
#[derive(Clone, Debug)]
pub struct TileLayer {
    pub(super) map: Rc<Map>,
    pub(super) cells: Vec<u32>,
    pub(super) properties: MapProperties,
}

impl TileLayer {
    fn index_of(&self, column: u32, row: u32) -> Option<usize> {
        (column < self.map.counts.0 && row < self.map.counts.1)
            .then(|| row as usize * self.map.counts.0 as usize + column as usize)
    }

    /// The columns and the rows whose tiles may reach into `visible`.
    fn cells_in(&self, visible: Option<Rect>) -> [Range<u32>; 2] {
        let map = &*self.map;
        let reach = map
            .tile_sets
            .iter()
            .map(|set| set.tile_size.x.max(set.tile_size.y) + set.offset.x.abs().max(set.offset.y.abs()));
        let margin = vec2(1.0, 1.0) * reach.fold(0.0, f32::max) * map.points_per_pixel + map.cell_size;
        let widened = visible.map(|visible| Rect::at(visible.min() - margin, visible.size() + margin * 2.0));
        let places = widened.and_then(|widened| Rect::around(widened.corners().map(|corner| map.place_of(corner))));
        let range = |axis: usize, count: u32| {
            places.map_or(0..count, |places| places.min()[axis] as u32..(places.max()[axis].ceil() as u32).min(count))
        };
        [range(0, map.counts.0), range(1, map.counts.1)]
    }

    fn paint_cell(&self, (column, row): (u32, u32), time_ms: u64, canvas: &mut Canvas<'_>) -> Option<()> {
        let tile = Tile::from_cell(self.cells[self.index_of(column, row)?])?;
        let set = self.map.tile_set_of(tile.gid)?;
        let (texture, region) = set.picture_of(set.shown_at(tile.gid, time_ms))?;
        let size = if tile.flip_diagonal { vec2(region.height, region.width) } else { region.size() };
        let rect = Rect::at(
            self.map.corner_of(column, row) + set.offset * self.map.points_per_pixel,
            size * self.map.points_per_pixel,
        );
        // From a corner of the box back to the picture, so the flips are undone in the opposite order.
        let vertex = |corner: Vec2| {
            let (x, y) = (
                if tile.flip_x { 1.0 - corner.x } else { corner.x },
                if tile.flip_y { corner.y } else { 1.0 - corner.y },
            );
            Vertex2::textured(rect.point_at(corner), region.point_at(if tile.flip_diagonal { [y, x] } else { [x, y] }))
        };
        let brush = Brush { filter: Some(Filter::Nearest), ..Brush::textured(texture, region) };
        canvas.draw_quad(&brush, Rect::new(0.0, 0.0, 1.0, 1.0).corners().map(vertex));
        Some(())
    }
}

impl ISceneNode for TileLayer {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let ([columns, rows], time_ms) = (self.cells_in(canvas.visible_box()), node.own_time_ms());
        // Where columns are staggered, those that lie higher go first.
        let lowered = (self.map.is_staggered() && self.map.stagger.axis == 0).then_some(self.map.stagger.parity);
        for (row, is_lower) in
            rows.flat_map(|row| [(row, false), (row, true)]).filter(|pass| !pass.1 || lowered.is_some())
        {
            let own_columns = columns.clone().filter(|column| (Some(column % 2) == lowered) == is_lower);
            own_columns.for_each(|column| _ = self.paint_cell((column, row), time_ms, canvas));
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl TileLayerNode {
    /// What a cell holds. `None` if it is empty, or off the map.
    #[doc(alias = "getTileGIDAt")]
    pub fn tile_at(&self, column: u32, row: u32) -> Option<Tile> {
        self.get_or(None, |layer| Tile::from_cell(layer.cells[layer.index_of(column, row)?]))
    }

    /// Changes a cell, or with `None` empties it. One that is off the map is left alone.
    #[doc(alias = "setTileGID", alias = "removeTileAt")]
    pub fn set_tile(&self, column: u32, row: u32, tile: impl Into<Option<Tile>>) {
        let cell = tile.into().map_or(0, Tile::to_cell);
        self.set(|layer| layer.index_of(column, row).into_iter().for_each(|index| layer.cells[index] = cell));
    }

    /// The layer's own properties.
    pub fn properties(&self) -> MapProperties {
        self.get_or(MapProperties::new(), |layer| layer.properties.clone())
    }
}
