//! A loaded tile set: its textures, its per-tile data, and how a tile's image is fitted into a cell or an object.

use std::collections::BTreeMap;
use std::rc::Rc;

use cgmath::ElementWise;

use super::object::{MapObject, ObjectAlignment};
use super::properties::{MapProperties, Properties, TypedProperties};
use super::tile::{Tile, TileQuad};
use crate::base::{Handle, Rect, Vec2, vec2};
use crate::video::Texture;

/// A tile set: tiles that are cut from one image, or a collection with an image for each tile. Lengths are in pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileSet {
    /// The tile set's name.
    pub name: String,
    /// The tile set's class.
    pub class: String,
    /// The gid of the first tile.
    pub first_gid: u32,
    /// The width and height of a tile.
    pub tile_size: Vec2,
    /// The gap between neighbouring tiles in the image.
    pub spacing: f32,
    /// The gap between the image's edge and the first tile.
    pub margin: f32,
    /// The drawing offset of every tile from its cell, with y up.
    pub offset: Vec2,
    /// The image's path as the file gives it, and its texture. An embedded image has an empty path. `None` for an image
    /// collection.
    pub image: Option<(String, Handle<Texture>)>,
    /// The tile set's custom properties, as text.
    pub properties: MapProperties,
    /// The tile set's custom properties, with their types.
    pub typed_properties: TypedProperties,
    pub(super) render_options: TileRenderOptions,
    /// The tiles that have data of their own, by gid.
    pub(super) tiles: Rc<BTreeMap<u32, TileData>>,
}

/// How a tile set's tiles are fitted to cells and to objects.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileRenderOptions {
    /// Tiled's `objectalignment`. `None` for the default of the map's orientation.
    pub(super) object_alignment: Option<ObjectAlignment>,
    /// Tiled's `tilerendersize`: whether a tile layer scales tiles to the size of a cell.
    pub(super) renders_at_grid_size: bool,
    /// Tiled's `fillmode`: whether a scaled tile keeps its aspect ratio.
    pub(super) preserves_aspect: bool,
}

/// The data that a tile set has for one tile.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TileInfo {
    /// The tile's class, or type.
    pub class: String,
    /// The tile's custom properties, as text.
    pub properties: MapProperties,
    /// The tile's custom properties, with their types.
    pub typed_properties: TypedProperties,
    /// The shapes from Tiled's collision editor, in points with y up from the bottom left corner of the tile's image.
    /// [`tile_to_layer`](super::TileLayerNode::tile_to_layer) converts such a point for a given cell.
    pub collision_shapes: Vec<MapObject>,
    /// The frames of the tile's animation. Empty if the tile is not animated.
    pub animation: Vec<TileFrame>,
}

/// A frame of a tile's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileFrame {
    /// The gid of the tile that is shown.
    pub gid: u32,
    /// How long the frame is shown. As in Tiled, 0 stops the animation at this frame.
    pub duration_ms: u32,
}

#[derive(Debug)]
pub(super) struct TileData {
    pub(super) class: String,
    pub(super) properties: Properties,
    pub(super) collision_shapes: Vec<MapObject>,
    pub(super) animation: TileAnimation,
    /// The tile's image, if the tile set is an image collection.
    pub(super) image: Option<TileImage>,
}

/// The image of one tile of an image collection.
#[derive(Debug)]
pub(super) struct TileImage {
    pub(super) texture: Handle<Texture>,
    /// The tile's part of the texture, in pixels from the top left corner.
    pub(super) region: Rect,
}

impl TileData {
    pub(super) fn info(&self) -> TileInfo {
        TileInfo {
            class: self.class.clone(),
            properties: self.properties.text.clone(),
            typed_properties: self.properties.typed.clone(),
            collision_shapes: self.collision_shapes.clone(),
            animation: self.animation.frames.clone(),
        }
    }
}

#[derive(Debug)]
pub(super) struct TileAnimation {
    frames: Vec<TileFrame>,
    /// The end time of each frame, up to the first frame of duration 0, which never ends.
    ends_ms: Vec<u64>,
}

impl TileAnimation {
    pub(super) fn new(frames: Vec<TileFrame>) -> Self {
        let mut end_ms = 0;
        let mut ends_ms = Vec::new();
        for frame in frames.iter().take_while(|frame| frame.duration_ms > 0) {
            end_ms += u64::from(frame.duration_ms);
            ends_ms.push(end_ms);
        }
        Self { frames, ends_ms }
    }

    /// The gid that is shown at `time_ms`, or `None` if there are no frames.
    fn gid_at(&self, mut time_ms: u64) -> Option<u32> {
        let loops = self.ends_ms.len() == self.frames.len();
        if loops {
            time_ms %= self.ends_ms.last()?;
        }
        Some(self.frames[self.ends_ms.partition_point(|&end_ms| end_ms <= time_ms)].gid)
    }
}

impl TileSet {
    /// The texture of the tile `gid`, and the tile's region in pixels from the texture's top left corner. `None` if the
    /// tile set has no such tile.
    pub fn picture_of(&self, gid: u32) -> Option<(&Handle<Texture>, Rect)> {
        let Some((_, texture)) = &self.image else {
            let TileImage { texture, region } = self.tiles.get(&gid)?.image.as_ref()?;
            return Some((texture, *region));
        };
        let index = gid.checked_sub(self.first_gid)?;
        let [columns, rows] = self.columns_and_rows();
        let row = index.checked_div(columns).filter(|&row| row < rows)?;
        let corner = self.stride().mul_element_wise(vec2((index % columns) as f32, row as f32));
        Some((texture, Rect::at(corner + vec2(self.margin, self.margin), self.tile_size)))
    }

    /// The image size of the tile `gid`, if this tile set is an image collection.
    pub(super) fn collection_image_size(&self, gid: u32) -> Option<Vec2> {
        if self.image.is_some() { None } else { self.picture_of(gid).map(|(_, region)| region.size()) }
    }

    fn stride(&self) -> Vec2 {
        self.tile_size + vec2(self.spacing, self.spacing)
    }

    /// How many tiles fit into the tile set's image. The texture's real size counts, not the size that the file states.
    fn columns_and_rows(&self) -> [u32; 2] {
        let Some((_, texture)) = &self.image else { return [0, 0] };
        let (width, height) = texture.size();
        let count = |side: u32, stride: f32| ((side as f32 - self.margin + self.spacing) / stride) as u32;
        [count(width, self.stride().x), count(height, self.stride().y)]
    }

    /// The first gid after this tile set's.
    pub(super) fn end_gid(&self) -> u32 {
        let [columns, rows] = self.columns_and_rows();
        let image_end = self.first_gid.saturating_add(columns.saturating_mul(rows).max(1));
        image_end.max(self.tiles.last_key_value().map_or(0, |(gid, _)| gid.saturating_add(1)))
    }

    /// As [`Self::picture_of`], for the animation frame that the tile `gid` shows at `time_ms`.
    pub(super) fn image_at_time(&self, gid: u32, time_ms: u64) -> Option<(&Handle<Texture>, Rect)> {
        let frame_gid = self.tiles.get(&gid).and_then(|tile| tile.animation.gid_at(time_ms));
        self.picture_of(frame_gid.unwrap_or(gid))
    }

    /// The size in points at which a tile layer draws a tile whose image is `image_size` pixels.
    pub(super) fn box_in_layer(&self, image_size: Vec2, cell_size: Vec2, points_per_pixel: f32) -> Vec2 {
        if self.render_options.renders_at_grid_size { cell_size } else { image_size * points_per_pixel }
    }

    /// Fits an image of `image_size` pixels into a box of `box_size` points, whose bottom left corner is (0, 0).
    pub(super) fn fit_into_box(&self, tile: Tile, image_size: Vec2, box_size: Vec2, is_hexagonal: bool) -> TileQuad {
        let mut scale = box_size.div_element_wise(image_size);
        let mut size = box_size;
        if self.render_options.preserves_aspect {
            scale = vec2(1.0, 1.0) * scale.x.min(scale.y);
            size = image_size.mul_element_wise(scale);
        }
        TileQuad::flipped(tile, size, box_size, is_hexagonal).translated(self.offset.mul_element_wise(scale))
    }

    /// How far a tile of this set can extend from its cell's origin, in points, with any flips and rotation.
    pub(super) fn max_extent(&self, cell_size: Vec2, points_per_pixel: f32) -> f32 {
        let collection_sizes =
            self.tiles.values().filter_map(|tile| tile.image.as_ref()).map(|image| image.region.size());
        let sizes = collection_sizes.chain(self.image.as_ref().map(|_| self.tile_size));
        let extents = sizes.map(|image_size| {
            let box_size = self.box_in_layer(image_size, cell_size, points_per_pixel);
            let offset = self.offset.mul_element_wise(box_size).div_element_wise(image_size);
            box_size.x + box_size.y + offset.x.abs().max(offset.y.abs())
        });
        extents.fold(0.0, f32::max)
    }
}

/// The set that `gid` belongs to, among sets that are sorted by their first gids.
pub(super) fn tile_set_of(sets: &[TileSet], gid: u32) -> Option<&TileSet> {
    sets[..sets.partition_point(|set| set.first_gid <= gid)].last()
}
