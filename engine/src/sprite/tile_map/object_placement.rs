//! Converts a parsed object from Tiled's coordinates to the map's space, by Tiled's rules for alignment and projection.

use cgmath::{Basis2, Deg, ElementWise, Rotation, Rotation2};

use super::grid::{Grid, MapOrientation, PixelVec};
use super::object::{MapObject, ObjectAlignment, ObjectShape, ObjectText};
use super::parse::{ObjectDocument, ShapeDocument};
use super::tile_set::{TileSet, tile_set_of};
use crate::base::{Rect, Vec2};

/// Places an object whose template has been applied. `layer_offset` is its layer's offset from the map, in points.
///
/// A tile object takes its alignment from its tile set, and any size, class and properties that it lacks from its tile.
pub(super) fn place_object(
    mut document: ObjectDocument,
    grid: &Grid,
    layer_offset: Vec2,
    tile_sets: &[TileSet],
) -> MapObject {
    let mut size = PixelVec::new(document.width.unwrap_or(0.0), document.height.unwrap_or(0.0));
    let mut alignment = ObjectAlignment::TopLeft;
    if let Some(tile) = document.tile() {
        let set = tile_set_of(tile_sets, tile.gid);
        let default_alignment = match grid.settings.orientation {
            MapOrientation::Isometric => ObjectAlignment::Bottom,
            _ => ObjectAlignment::BottomLeft,
        };
        alignment = set.and_then(|set| set.render_options.object_alignment).unwrap_or(default_alignment);
        if let Some((_, region)) = set.and_then(|set| set.picture_of(tile.gid)) {
            size = size.zip(region.size().map(f64::from), |given, image| if given == 0.0 { image } else { given });
        }
        if let Some(data) = set.and_then(|set| set.tiles.get(&tile.gid)) {
            document.class.get_or_insert_with(|| data.class.clone());
            document.properties.inherit(&data.properties);
        }
    }

    let project = |offset: PixelVec| grid.to_point_offset(grid.project_offset(offset));
    let shape = match document.shape.unwrap_or(ShapeDocument::Rectangle) {
        ShapeDocument::Rectangle => ObjectShape::Rectangle,
        ShapeDocument::Ellipse => ObjectShape::Ellipse,
        ShapeDocument::Capsule => ObjectShape::Capsule,
        ShapeDocument::Point => ObjectShape::Point,
        ShapeDocument::Tile(tile) => ObjectShape::Tile(tile),
        ShapeDocument::Polygon(points) => ObjectShape::Polygon(points.into_iter().map(project).collect()),
        ShapeDocument::Polyline(points) => ObjectShape::Polyline(points.into_iter().map(project).collect()),
        ShapeDocument::Text(text) => {
            ObjectShape::Text(ObjectText { font_size: text.font_size * grid.points_per_pixel, ..text })
        }
    };

    let position = grid.to_point(grid.project(document.position)) + layer_offset;
    // Tiles and text face the screen on an isometric map too. Other shapes are projected onto the grid.
    let is_screen_aligned = matches!(shape, ObjectShape::Tile(_) | ObjectShape::Text(_));
    let corner_offsets = Rect::new(0.0, 0.0, 1.0, 1.0).corners().map(|corner| {
        let fractions = (corner - alignment.anchor()).map(f64::from);
        let offset = PixelVec::new(fractions.x, -fractions.y).mul_element_wise(size);
        if is_screen_aligned { grid.to_point_offset(offset) } else { project(offset) }
    });
    let rect = if is_screen_aligned {
        let [bottom_left, _, top_right, _] = corner_offsets;
        Rect::at(bottom_left, top_right - bottom_left)
    } else {
        Rect::around(corner_offsets).unwrap_or_default()
    };
    // Tiled's rotation is clockwise. Subtracting from 0, unlike negating, never gives -0.
    let angle = 0.0 - document.rotation.unwrap_or(0.0) as f32;
    let rotation = Basis2::from_angle(Deg(angle));
    MapObject {
        id: document.id,
        name: document.name.unwrap_or_default(),
        class: document.class.unwrap_or_default(),
        position,
        alignment,
        rect: Rect::at(position + rect.min(), rect.size()),
        corners: corner_offsets.map(|offset| position + rotation.rotate_vector(offset)),
        angle,
        visible: document.visible.unwrap_or(true),
        opacity: document.opacity.unwrap_or(1.0).clamp(0.0, 1.0) as f32,
        shape,
        properties: document.properties.text,
        typed_properties: document.properties.typed,
    }
}
