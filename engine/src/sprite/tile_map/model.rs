//! What a map is made of, and where its cells lie.

use std::collections::{BTreeMap, HashMap};

use cgmath::{ElementWise, InnerSpace};

use crate::base::{Handle, Rect, Vec2, vec2};
use crate::video::Texture;

/// The names and values that the map's author gave to something, as Tiled writes them.
pub type MapProperties = BTreeMap<String, String>;

/// How a map's cells are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Tiled's")]
pub enum MapOrientation {
    #[default]
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// Its number among all the map's tiles, from 1.
    pub gid: u32,
    /// Whether it is mirrored left to right.
    pub flip_x: bool,
    /// Whether it is mirrored top to bottom.
    pub flip_y: bool,
    /// Whether its x and y are swapped, before those two.
    pub flip_diagonal: bool,
}

impl Tile {
    /// A tile that is not flipped.
    pub fn new(gid: u32) -> Self {
        Self { gid, flip_x: false, flip_y: false, flip_diagonal: false }
    }

    pub(super) fn from_cell(cell: u32) -> Option<Self> {
        let [flip_x, flip_y, flip_diagonal] = [31, 30, 29].map(|bit| cell >> bit & 1 != 0);
        Some(Self { gid: cell & GID_BITS, flip_x, flip_y, flip_diagonal }).filter(|tile| tile.gid != 0)
    }

    pub(super) fn to_cell(self) -> u32 {
        self.gid & GID_BITS
            | u32::from(self.flip_x) << 31
            | u32::from(self.flip_y) << 30
            | u32::from(self.flip_diagonal) << 29
    }
}

const GID_BITS: u32 = (1 << 28) - 1;

/// Tiles that are cut from one picture, or that each have their own. Measures are in pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileSet {
    /// Its name.
    pub name: String,
    /// The gid of its first tile.
    pub first_gid: u32,
    /// The width and height of a tile.
    pub tile_size: Vec2,
    /// Between tiles.
    pub spacing: f32,
    /// Before the first tile.
    pub margin: f32,
    /// Its one picture, as the file names it, and as a texture.
    pub image: Option<(String, Handle<Texture>)>,
    /// How far each tile is drawn from its cell, with y up.
    pub(super) offset: Vec2,
    /// These three go by gid.
    pub(super) own_images: HashMap<u32, Handle<Texture>>,
    pub(super) properties: HashMap<u32, MapProperties>,
    /// Each frame's gid, and when it ends.
    pub(super) animations: HashMap<u32, Vec<(u32, u64)>>,
}

impl TileSet {
    /// The texture that holds the tile `gid`, and where, from its top left corner.
    pub fn picture_of(&self, gid: u32) -> Option<(&Handle<Texture>, Rect)> {
        let Some((_, texture)) = &self.image else {
            return self
                .own_images
                .get(&gid)
                .map(|own| (own, Rect::new(0.0, 0.0, own.size().0 as f32, own.size().1 as f32)));
        };
        let stride = self.tile_size + vec2(self.spacing, self.spacing);
        // By the picture's real width, whatever the file says of it.
        let columns = (((texture.size().0 as f32 - self.margin + self.spacing) / stride.x) as u32).max(1);
        let index = gid.checked_sub(self.first_gid)?;
        let corner = stride
            .mul_element_wise(vec2((index % columns) as f32, (index / columns) as f32))
            .map(|at| at + self.margin);
        Some((texture, Rect::at(corner, self.tile_size)))
    }

    /// The gid that is shown for `gid` at this time.
    pub(super) fn shown_at(&self, gid: u32, time_ms: u64) -> u32 {
        let Some(frames @ [.., (_, length_ms @ 1..)]) = self.animations.get(&gid).map(Vec::as_slice) else {
            return gid;
        };
        frames.iter().find(|frame| time_ms % length_ms < frame.1).map_or(gid, |frame| frame.0)
    }
}

/// A layer of objects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectGroup {
    /// Its name.
    pub name: String,
    /// Its properties.
    pub properties: MapProperties,
    /// Its objects.
    pub objects: Vec<MapObject>,
}

/// Something that the map's author placed, for the game to make of it what it will.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapObject {
    /// Its name.
    pub name: String,
    /// Its type, or class.
    pub class: String,
    /// Its box, in the map's space. On an isometric map it is along the grid's axes instead, as in Tiled.
    pub rect: Rect,
    /// In degrees anticlockwise.
    pub angle: f32,
    /// What it looks like in Tiled.
    pub shape: ObjectShape,
    /// Its properties.
    pub properties: MapProperties,
}

/// The outline of a [`MapObject`]. Points are from its position, with y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Tiled's")]
pub enum ObjectShape {
    Rectangle,
    Ellipse,
    Point,
    Tile(Tile),
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
}

/// How every other row or column of a staggered or hexagonal map is shifted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stagger {
    /// 0 if columns are shifted, 1 if rows are.
    pub(super) axis: usize,
    /// The remainder of those that are shifted.
    pub(super) parity: u32,
    pub(super) side_length: f32,
}

#[derive(Debug)]
pub(super) struct Map {
    pub(super) orientation: MapOrientation,
    pub(super) stagger: Stagger,
    pub(super) counts: (u32, u32),
    pub(super) cell_size: Vec2,
    pub(super) points_per_pixel: f32,
    pub(super) properties: MapProperties,
    pub(super) tile_sets: Vec<TileSet>,
    pub(super) object_groups: Vec<ObjectGroup>,
}

impl Default for Map {
    fn default() -> Self {
        let (orientation, stagger, counts, properties, tile_sets, object_groups) = Default::default();
        Self {
            orientation,
            stagger,
            counts,
            cell_size: vec2(1.0, 1.0),
            points_per_pixel: 1.0,
            properties,
            tile_sets,
            object_groups,
        }
    }
}

impl Map {
    pub(super) fn tile_set_of(&self, gid: u32) -> Option<&TileSet> {
        self.tile_sets.iter().rfind(|set| set.first_gid <= gid)
    }

    pub(super) fn size(&self) -> Vec2 {
        let (counts, stride) = (vec2(self.counts.0 as f32, self.counts.1 as f32), self.stride());
        let mut size = counts.mul_element_wise(stride) + self.cell_size - stride;
        if self.is_staggered() {
            size[1 - self.stagger.axis] += self.cell_size[1 - self.stagger.axis] / 2.0;
        }
        size
    }

    /// The bottom left corner of a cell's box.
    pub(super) fn corner_of(&self, column: u32, row: u32) -> Vec2 {
        let ([c, r, columns, rows], axis) =
            ([column, row, self.counts.0, self.counts.1].map(|count| count as f32), self.stagger.axis);
        if self.orientation == MapOrientation::Isometric {
            return vec2(columns + c - r - 1.0, 2.0 * rows - c - r - 2.0).mul_element_wise(self.cell_size) / 2.0;
        }
        let mut from_top = vec2(c, r).mul_element_wise(self.stride());
        if self.is_staggered() && [column, row][axis] % 2 == self.stagger.parity {
            from_top[1 - axis] += self.cell_size[1 - axis] / 2.0;
        }
        vec2(from_top.x, self.size().y - from_top.y - self.cell_size.y)
    }

    /// The column and row of a point, not rounded. On a staggered map they are right to within one.
    pub(super) fn place_of(&self, point: Vec2) -> Vec2 {
        let Vec2 { x, y } = vec2(point.x, self.size().y - point.y).div_element_wise(self.stride());
        let from_middle = x - self.counts.0 as f32 / 2.0;
        if self.orientation == MapOrientation::Isometric { vec2(y + from_middle, y - from_middle) } else { vec2(x, y) }
    }

    pub(super) fn cell_at(&self, point: Vec2) -> Option<(u32, u32)> {
        let (place, reach) = (self.place_of(point).map(|index| index.floor() as i64), i64::from(self.is_staggered()));
        let near = |index: i64, count: u32| {
            (index.saturating_sub(reach)..=index)
                .filter_map(move |index| u32::try_from(index).ok().filter(|&index| index < count))
        };
        let cells =
            near(place.y, self.counts.1).flat_map(|row| near(place.x, self.counts.0).map(move |column| (column, row)));
        let remoteness = |&(column, row): &(u32, u32)| {
            let away = (point - self.corner_of(column, row)).div_element_wise(self.cell_size) - vec2(0.5, 0.5);
            if self.orientation == MapOrientation::Hexagonal { away.magnitude() } else { away.x.abs() + away.y.abs() }
        };
        cells
            .min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))
            .filter(|cell| reach == 0 || remoteness(cell) <= 0.56)
    }

    pub(super) fn is_staggered(&self) -> bool {
        matches!(self.orientation, MapOrientation::Staggered | MapOrientation::Hexagonal)
    }

    /// From one column, and one row, to the next.
    fn stride(&self) -> Vec2 {
        let (mut stride, Stagger { axis, side_length, .. }) = (self.cell_size, self.stagger);
        if self.is_staggered() {
            stride[axis] = (stride[axis] + side_length) / 2.0;
        }
        stride
    }
}
