//! The node kind of an object layer. It draws tile objects and text objects; other shapes are only data.

use std::cell::RefCell;

use cgmath::{Basis2, Deg, Rotation2};

use super::layer::LayerBase;
use super::object::{MapObject, ObjectShape, ObjectText};
use super::tile::Tile;
use crate::base::{Color, Mat4, Rect, Vec2, vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::sprite::{Font, FontStyle, TextBlock, TextEffects};
use crate::text::TextOptions;
use crate::video::Canvas;

/// The built-in font's ascent plus its descent, which is the line height that Tiled uses.
const LINE_HEIGHT_EMS: f32 = 1.164;

/// A handle to an [`ObjectLayer`].
pub type ObjectLayerNode = Node<ObjectLayer>;

/// The node kind that draws the tile objects and the text of one [`ObjectGroup`](super::ObjectGroup).
#[derive(Clone, Debug)]
pub struct ObjectLayer {
    base: LayerBase,
    /// An index into the map's object groups.
    group: usize,
    /// The layer's offset. The objects' positions include it and so does the node's, so painting subtracts it once.
    offset: Vec2,
    /// The tile objects and text objects, from back to front.
    drawn: Vec<DrawnObject>,
    /// Indices into `drawn`, sorted by their objects' ids.
    drawn_by_id: Vec<usize>,
}

#[derive(Clone, Debug)]
struct DrawnObject {
    /// An index into the group's objects.
    index: usize,
    visible: bool,
    rotation: Basis2<f32>,
    /// A text object's layout, which is made when the object first comes into view.
    text_block: RefCell<Option<Box<TextBlock>>>,
}

impl ObjectLayer {
    /// `draw_order` holds indices of the group's objects, from back to front. Returns `None` if none is a tile or text.
    pub(super) fn new(base: LayerBase, group: usize, offset: Vec2, draw_order: &[usize]) -> Option<Self> {
        let mut drawn = Vec::new();
        for &index in draw_order {
            let object = &base.map.object_groups[group].objects[index];
            if matches!(object.shape, ObjectShape::Tile(_) | ObjectShape::Text(_)) {
                let rotation = Basis2::from_angle(Deg(object.angle));
                drawn.push(DrawnObject { index, visible: object.visible, rotation, text_block: RefCell::default() });
            }
        }
        let mut drawn_by_id: Vec<_> = (0..drawn.len()).collect();
        drawn_by_id.sort_unstable_by_key(|&position| base.map.object_groups[group].objects[drawn[position].index].id);
        if drawn.is_empty() { None } else { Some(Self { base, group, offset, drawn, drawn_by_id }) }
    }

    pub(super) fn set_object_visible(&mut self, id: u32, visible: bool) {
        let objects = &self.base.map.object_groups[self.group].objects;
        let id_at = |position: usize| objects[self.drawn[position].index].id;
        let start = self.drawn_by_id.partition_point(|&position| id_at(position) < id);
        let end = self.drawn_by_id.partition_point(|&position| id_at(position) <= id);
        for &position in &self.drawn_by_id[start..end] {
            self.drawn[position].visible = visible;
        }
    }

    fn paint_tile(&self, object: &MapObject, tile: Tile, rotation: Basis2<f32>, time_ms: u64, canvas: &mut Canvas<'_>) {
        if let Some(set) = self.base.map.tile_set_of(tile.gid)
            && let Some((texture, region)) = set.image_at_time(tile.gid, time_ms)
        {
            let in_box = set.fit_into_box(tile, region.size(), object.rect.size(), self.base.map.is_hexagonal());
            in_box.rotated(rotation).translated(object.corners[0] - self.offset).draw(texture, region, canvas);
        }
    }

    /// Changes the transform and the colour of `canvas`, which the caller must restore.
    fn paint_text(
        &self,
        object: &MapObject,
        text: &ObjectText,
        drawn: &DrawnObject,
        node: &SceneNode,
        canvas: &mut Canvas<'_>,
    ) {
        let text_box = Rect::at([0.0, 0.0], object.rect.size());
        let mut text_block = drawn.text_block.borrow_mut();
        let text_block = text_block.get_or_insert_with(|| {
            let font = Font::default().with_size(text.font_size);
            let options = TextOptions {
                align: text.align,
                max_width: if text.wraps { Some(text_box.width.max(0.0)) } else { None },
                line_height: Some((font.size() * LINE_HEIGHT_EMS).ceil()),
                ..TextOptions::default()
            };
            Box::new(TextBlock::new(&text.text, &font, options, node))
        });
        let free_space = text_box.size() - text_block.size();
        let top_left =
            vec2(free_space.x * text.align.fraction(), text_box.height - free_space.y * text.vertical_align.fraction());
        let bottom_left = object.corners[0] - self.offset;
        let text_to_layer = Mat4::from_translation(bottom_left.extend(0.0)) * Mat4::from_angle_z(Deg(object.angle));
        canvas.set_transform(canvas.transform() * text_to_layer);
        // Tiled does not tint text with its layer's colour, so only the layer's opacity and the map node's colour
        // apply.
        let map_color = node.parent().map_or(Color::WHITE, |map| map.displayed_color());
        canvas.set_color(map_color.with_alpha(node.displayed_color().a * object.opacity) * text.color);
        let font_style = FontStyle {
            is_bold: text.bold,
            is_italic: text.italic,
            is_underlined: text.underline,
            underline_thickness: None,
        };
        let effects = TextEffects { font_style, ..TextEffects::default() };
        canvas.clipped(&text_box.corners(), |canvas| text_block.paint(top_left, &effects, node, canvas));
    }
}

impl ISceneNode for ObjectLayer {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let visible = self.base.begin_paint(node, canvas);
        let is_in_view = |object: &MapObject| {
            let bounds = Rect::around(object.corners.map(|corner| corner - self.offset)).unwrap_or_default();
            visible.is_none_or(|visible| visible.intersection(bounds).is_some())
        };
        let objects = &self.base.map.object_groups[self.group].objects;
        let layer_color = canvas.color();
        let layer_transform = canvas.transform();
        let time_ms = node.own_time_ms();
        for drawn in self.drawn.iter().filter(|drawn| drawn.visible) {
            let object = &objects[drawn.index];
            canvas.set_color(layer_color * Color::WHITE.with_alpha(object.opacity));
            match &object.shape {
                ObjectShape::Tile(tile) => self.paint_tile(object, *tile, drawn.rotation, time_ms, canvas),
                ObjectShape::Text(text) if is_in_view(object) => {
                    self.paint_text(object, text, drawn, node, canvas);
                    canvas.set_transform(layer_transform);
                }
                _ => {}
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
