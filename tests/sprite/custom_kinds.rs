//! Node kinds that are written against the public API alone, and must draw what the built-in kinds draw.

use std::cell::RefCell;

use marshlight::sprite::{FrameShape, TextBlock, TextEffects, TextOutline, TextShadow};
use marshlight::text::{Align, TextOptions};
use marshlight::video::{Brush, Canvas, Vertex2};

use crate::support::*;

#[derive(Clone)]
struct CustomLabel {
    text: &'static str,
    options: TextOptions,
    effects: TextEffects,
    block: RefCell<Option<TextBlock>>,
}

impl ISceneNode for CustomLabel {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let mut block = self.block.borrow_mut();
        let font = Font::default().with_size(14.0);
        let block = block.get_or_insert_with(|| TextBlock::new(self.text, &font, self.options, node));
        let top_left = vec2(-block.size().x, block.size().y) / 2.0;
        block.paint(top_left, &self.effects, node, canvas);
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

#[derive(Clone)]
struct CustomSprite(Handle<SpriteFrame>);

impl ISceneNode for CustomSprite {
    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        let Some(texture) = self.0.texture_to_draw(canvas.driver()) else { return };
        let shape = self.0.shape();
        let vertex_at = |corner| Vertex2::textured(corner - shape.source_size / 2.0, shape.texel_at(corner));
        canvas.draw_quad(&Brush::textured(texture, shape.region()), shape.trimmed_box().corners().map(vertex_at));
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

/// Draws a frame, checks that `node` shows in it, and removes the node.
fn screenshot_of(device: &Device, node: &SceneNode) -> Image {
    let image = screenshot(device);
    node.remove();
    assert!(image != screenshot(device), "the node drew nothing");
    image
}

#[test]
fn a_custom_label_draws_what_the_built_in_one_draws() {
    let (device, _, layer) = gl_device_2d();
    let label = layer.add_label("Wrapped by me", &Font::default().with_size(14.0));
    label.set_max_width(62.0);
    label.set_align(Align::Right);
    label.set_shadow(Color::BLUE, [2.0, -2.0]);
    label.set_outline(Color::RED, 1.0);
    label.set_tint(Color::GREEN);
    let built_in = screenshot_of(&device, &label);

    let mut options = TextOptions::default();
    options.max_width = Some(62.0);
    options.align = Align::Right;
    let mut effects = TextEffects::default();
    effects.shadow = Some(TextShadow::new(Color::BLUE, [2.0, -2.0]));
    effects.outline = Some(TextOutline::new(Color::RED, 1.0));
    let custom = layer.add_node(CustomLabel { text: "Wrapped by me", options, effects, block: RefCell::default() });
    custom.set_tint(Color::GREEN);
    assert!(screenshot_of(&device, &custom) == built_in);
}

#[test]
fn a_custom_sprite_draws_a_trimmed_and_rotated_frame_as_the_built_in_one_does() {
    let (device, scene, layer) = gl_device_2d();
    let image = Image::from_fn(16, 16, |x, y| Color::rgb8(16 * x as u8, 16 * y as u8, 255));
    let texture = scene.video_driver().add_texture("gradient", &image).unwrap();
    let mut shape = FrameShape::new(Rect::new(2.0, 4.0, 10.0, 6.0));
    shape.rotated = true;
    shape.source_size = vec2(20.0, 20.0);
    shape.offset = vec2(3.0, -2.0);
    let frame = SpriteFrame::new(&texture, shape);

    let built_in = screenshot_of(&device, &layer.add_sprite(&frame));
    assert!(screenshot_of(&device, &layer.add_node(CustomSprite(frame))) == built_in);
}

#[test]
fn a_text_block_has_a_finite_size_and_can_be_painted_whatever_its_lengths_are() {
    let (device, scene) = null_device();
    scene.disable_system_fonts();
    let layer = scene.add_sprite_layer();
    for length in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, -1.0, 0.0] {
        let mut options = TextOptions::default();
        options.max_width = Some(length);
        options.line_height = Some(length);
        options.letter_spacing = length;
        let size = TextBlock::new("a b", &Font::default(), options, &layer).size();
        assert!(size.x.is_finite() && size.y.is_finite(), "{size:?} for {length}");

        let mut effects = TextEffects::default();
        effects.shadow = Some(TextShadow::new(Color::BLUE, [length, length]));
        effects.outline = Some(TextOutline::new(Color::RED, length));
        effects.font_style.is_bold = true;
        effects.font_style.is_italic = true;
        effects.font_style.is_underlined = true;
        effects.font_style.underline_thickness = Some(length);
        let label = layer.add_node(CustomLabel { text: "a b", options, effects, block: RefCell::default() });
        draw_frame_at(&device, 0).unwrap();
        label.remove();
    }
}
