//! The objects of a map's object layers, as programs see them.

use super::layer_info::LayerInfo;
use super::properties::{MapProperties, TypedProperties};
use super::tile::Tile;
use crate::base::{Color, Rect, Vec2, vec2};
use crate::text::{Align, VerticalAlign};

/// The data of an object layer, which the TMX format calls an object group.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectGroup {
    /// The layer's name.
    pub name: String,
    /// The layer's custom properties, as text.
    pub properties: MapProperties,
    /// The attributes that layers of every type have, such as the id and the class.
    pub info: LayerInfo,
    /// The objects, in the file's order.
    pub objects: Vec<MapObject>,
}

/// An object of an object layer. Its coordinates are in the map's space, and include the layer's offset.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapObject {
    /// The object's id, which is unique in the map. It is 0 in a file from before Tiled 0.11.
    pub id: u32,
    /// The object's name.
    pub name: String,
    /// The object's class, or type. A tile object that has none inherits its tile's.
    pub class: String,
    /// The point that the object's x and y in Tiled stand for. The object rotates about it.
    pub position: Vec2,
    /// The point of the object's box that lies at `position`.
    pub alignment: ObjectAlignment,
    /// The object's box before rotation. On an isometric map a shape lies along the grid, and this is its bounding box.
    pub rect: Rect,
    /// The corners of the object's box as Tiled shows it, anticlockwise from the one that is bottom left before
    /// rotation. On an isometric map they lie along the grid, except for tile objects and text.
    pub corners: [Vec2; 4],
    /// The rotation, in degrees anticlockwise.
    pub angle: f32,
    /// The object's visibility in Tiled, apart from its layer's.
    pub visible: bool,
    /// The opacity, from 0 to 1.
    pub opacity: f32,
    /// The object's shape, tile or text.
    pub shape: ObjectShape,
    /// The custom properties as text, including those inherited from the object's template and tile.
    pub properties: MapProperties,
    /// The same custom properties, with their types.
    pub typed_properties: TypedProperties,
}

/// The shape of a [`MapObject`]. Points are relative to the object's position, with y up, before rotation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Tiled's")]
pub enum ObjectShape {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Tile(Tile),
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
    Text(ObjectText),
}

/// The text and the style of a text object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Tiled's")]
pub struct ObjectText {
    pub text: String,
    pub font_family: String,
    /// The font size, in points.
    pub font_size: f32,
    pub color: Color,
    pub wraps: bool,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikeout: bool,
    /// The horizontal alignment. Justified text has `Left`.
    pub align: Align,
    pub vertical_align: VerticalAlign,
}

/// A point of an object's box. A tile object has its tile set's `objectalignment`, and any other object `TopLeft`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Tiled's")]
pub enum ObjectAlignment {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl ObjectAlignment {
    /// This point as a node's anchor: in fractions of the box, from its bottom left corner.
    pub fn anchor(self) -> Vec2 {
        match self {
            Self::TopLeft => vec2(0.0, 1.0),
            Self::Top => vec2(0.5, 1.0),
            Self::TopRight => vec2(1.0, 1.0),
            Self::Left => vec2(0.0, 0.5),
            Self::Center => vec2(0.5, 0.5),
            Self::Right => vec2(1.0, 0.5),
            Self::BottomLeft => vec2(0.0, 0.0),
            Self::Bottom => vec2(0.5, 0.0),
            Self::BottomRight => vec2(1.0, 0.0),
        }
    }
}
