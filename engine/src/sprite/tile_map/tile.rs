//! A tile with its flip flags, and the quad that those flags give its image.

use cgmath::{Basis2, Deg, Rotation, Rotation2};

use crate::base::{Handle, Rect, Vec2, vec2};
use crate::video::{Brush, Canvas, Filter, Texture, Vertex2};

// A raw gid is the number that a file stores for a cell. Its top four bits are flags, and the rest are the gid.
const FLIPPED_HORIZONTALLY: u32 = 1 << 31;
const FLIPPED_VERTICALLY: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
const ROTATED_HEXAGONAL_120: u32 = 1 << 28;
pub(super) const GID_MASK: u32 = ROTATED_HEXAGONAL_120 - 1;

/// The content of a cell: a gid and its flip flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// The global tile id, which counts from 1 across all the map's tile sets.
    pub gid: u32,
    /// Whether the tile is flipped horizontally.
    pub flip_x: bool,
    /// Whether the tile is flipped vertically.
    pub flip_y: bool,
    /// Whether the tile's x and y are swapped, before the other two flips. On a hexagonal map this flag instead rotates
    /// the tile clockwise by 60 degrees, after those flips.
    pub flip_diagonal: bool,
    /// Whether the tile is rotated clockwise by a further 120 degrees. Only a hexagonal map uses this flag.
    pub turn_120: bool,
}

impl Tile {
    /// A tile that is not flipped.
    pub fn new(gid: u32) -> Self {
        Self { gid, flip_x: false, flip_y: false, flip_diagonal: false, turn_120: false }
    }

    /// Splits a raw gid into the gid and its flags. Returns `None` for an empty cell.
    pub(super) fn from_raw_gid(raw_gid: u32) -> Option<Self> {
        let gid = raw_gid & GID_MASK;
        if gid == 0 {
            return None;
        }
        Some(Self {
            gid,
            flip_x: raw_gid & FLIPPED_HORIZONTALLY != 0,
            flip_y: raw_gid & FLIPPED_VERTICALLY != 0,
            flip_diagonal: raw_gid & FLIPPED_DIAGONALLY != 0,
            turn_120: raw_gid & ROTATED_HEXAGONAL_120 != 0,
        })
    }

    pub(super) fn to_raw_gid(self) -> u32 {
        let Self { gid, flip_x, flip_y, flip_diagonal, turn_120 } = self;
        let flag = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        (gid & GID_MASK)
            | flag(flip_x, FLIPPED_HORIZONTALLY)
            | flag(flip_y, FLIPPED_VERTICALLY)
            | flag(flip_diagonal, FLIPPED_DIAGONALLY)
            | flag(turn_120, ROTATED_HEXAGONAL_120)
    }
}

/// The parallelogram that an image is drawn into, in points.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileQuad {
    /// The position of the image's bottom left corner.
    pub(super) origin: Vec2,
    /// The edge from `origin` to the image's bottom right corner.
    pub(super) right: Vec2,
    /// The edge from `origin` to the image's top left corner.
    pub(super) up: Vec2,
}

impl TileQuad {
    /// The quad of an image of `size` with the flags of `tile`, centred in a box whose bottom left corner is (0, 0).
    pub(super) fn flipped(tile: Tile, size: Vec2, mut box_size: Vec2, is_hexagonal: bool) -> Self {
        let mut sides = [vec2(size.x, 0.0), vec2(0.0, size.y)];
        if tile.flip_diagonal && !is_hexagonal {
            sides = sides.map(|side| vec2(-side.y, -side.x));
            box_size = vec2(box_size.y, box_size.x);
        }
        if tile.flip_x {
            sides = sides.map(|side| vec2(-side.x, side.y));
        }
        if tile.flip_y {
            sides = sides.map(|side| vec2(side.x, -side.y));
        }
        if is_hexagonal && (tile.flip_diagonal || tile.turn_120) {
            let clockwise = 60.0 * f32::from(tile.flip_diagonal) + 120.0 * f32::from(tile.turn_120);
            let rotation = Basis2::from_angle(Deg(-clockwise));
            sides = sides.map(|side| rotation.rotate_vector(side));
        }
        let [right, up] = sides;
        Self { origin: (box_size - right - up) / 2.0, right, up }
    }

    pub(super) fn translated(self, offset: Vec2) -> Self {
        Self { origin: self.origin + offset, ..self }
    }

    /// This quad rotated about (0, 0).
    pub(super) fn rotated(self, rotation: Basis2<f32>) -> Self {
        let [origin, right, up] = [self.origin, self.right, self.up].map(|vector| rotation.rotate_vector(vector));
        Self { origin, right, up }
    }

    /// Draws the `region` of `texture` into this quad, with nearest-neighbour filtering.
    pub(super) fn draw(self, texture: &Handle<Texture>, region: Rect, canvas: &mut Canvas<'_>) {
        let Self { origin, right, up } = self;
        let [top_left, top_right, bottom_right, bottom_left] = region.corners();
        let corners = [
            Vertex2::textured(origin, bottom_left),
            Vertex2::textured(origin + right, bottom_right),
            Vertex2::textured(origin + right + up, top_right),
            Vertex2::textured(origin + up, top_left),
        ];
        canvas.draw_quad(&Brush { filter: Some(Filter::Nearest), ..Brush::textured(texture, region) }, corners);
    }
}
