//! `cc.Sprite`.

use super::Component;
use super::behaviour::{Behaviour, clone_behaviour};
use super::property_reader::{PropertyReader, finite_number};
use crate::base::{Handle, Rect, Result};
use crate::creator::assets::{Content, TextureVariant};
use crate::creator::{Asset, AssetType};
use crate::scene::SceneNode;
use crate::sprite::{FillDirection, FrameShape, Sprite, SpriteFrame, SpriteMode, SpriteNode};
use crate::video::{BlendFactor, BlendFunc, Filter};

/// The `state` property of a sprite that is drawn in colour.
pub(super) const NORMAL_STATE: i32 = 0;
/// The `state` property of a sprite that is drawn in greys. Creator 2.1 and later use a material instead.
pub(super) const GREY_STATE: i32 = 1;

#[derive(Clone, Copy, PartialEq)]
enum SpriteType {
    Simple,
    Sliced,
    Tiled,
    Filled,
}

#[derive(Clone, Copy)]
enum FillType {
    Horizontal,
    Vertical,
    Radial,
}

#[derive(Clone, Copy, PartialEq)]
enum SizeMode {
    Custom,
    Trimmed,
    Raw,
}

#[derive(Clone, Default)]
pub(super) struct SpriteRenderer {
    /// The node's frame and size are set only when this changes, since the program may have set them directly.
    applied: Option<FrameChoice>,
}

#[derive(Clone, PartialEq)]
struct FrameChoice {
    asset: Option<Handle<Asset>>,
    size_mode: SizeMode,
    variant: TextureVariant,
}

pub(super) fn add_node(parent: &SceneNode) -> SceneNode {
    parent.add_sprite(&blank_frame()).into()
}

fn blank_frame() -> Handle<SpriteFrame> {
    SpriteFrame::pending("", FrameShape::new(Rect::default()))
}

impl Behaviour for SpriteRenderer {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let Some(sprite) = node.downcast::<Sprite>() else { return Ok(()) };
        let blend = blend_func(properties);
        let asset = properties.asset("spriteFrame", &[AssetType::SpriteFrame]);
        // A frame that has a polygon is drawn as that in any mode, so a mesh sprite is a simple one.
        let sprite_type = properties.choice(
            "type",
            0,
            &[SpriteType::Simple, SpriteType::Sliced, SpriteType::Tiled, SpriteType::Filled, SpriteType::Simple],
        );
        // Creator 1.0 writes -1 for a custom size.
        let size_mode = if properties.number("sizeMode") == Some(-1.0) {
            SizeMode::Custom
        } else {
            properties.choice("sizeMode", 1, &[SizeMode::Custom, SizeMode::Trimmed, SizeMode::Raw])
        };
        let is_grey = properties.number("state") == Some(GREY_STATE as f32);
        let variant = TextureVariant { is_premultiplied: blend.source == BlendFactor::One, is_grey };
        let choice = FrameChoice { asset: asset.cloned(), size_mode, variant };
        if self.applied.as_ref() != Some(&choice) {
            let frame = asset.map_or_else(|| Ok(blank_frame()), |asset| asset.frame_variant(variant))?;
            let takes_frame_size = match &self.applied {
                Some(old) => old.asset != choice.asset || old.size_mode != size_mode,
                None => component.should_be_active(node),
            };
            let size = match size_mode {
                SizeMode::Trimmed if takes_frame_size && asset.is_some() => frame.shape().rect.size(),
                SizeMode::Raw if takes_frame_size && asset.is_some() => frame.shape().source_size,
                _ => node.content_size(),
            };
            sprite.set_frame(&frame);
            sprite.set_content_size(size);
            sprite.set_filter(asset.is_some_and(|asset| asset.is_pixel_art()).then_some(Filter::Nearest));
            self.applied = Some(choice);
        }
        sprite.set_trimmed(sprite_type != SpriteType::Simple || properties.flag_or("isTrimmedMode", true));
        // An atlas's frames were padded for Creator, which samples outside a frame. Tiles would show seams if they did.
        let is_in_atlas = asset.is_some_and(|asset| matches!(asset.content, Content::Frame { is_in_atlas: true, .. }));
        sprite.set(|kind| kind.samples_outside_frame = is_in_atlas && sprite_type != SpriteType::Tiled);
        sprite.set_mode(match sprite_type {
            SpriteType::Simple => SpriteMode::Simple,
            SpriteType::Sliced => SpriteMode::Sliced { borders: sprite.frame().shape().borders },
            SpriteType::Tiled => SpriteMode::Tiled,
            SpriteType::Filled => apply_fill(&sprite, properties),
        });
        node.set_blend_func(blend);
        node.set_content_visible(component.is_enabled());
        Ok(())
    }

    clone_behaviour!();
}

/// Sets the start and the centre of a filled sprite, and returns its mode. A negative range fills the other way.
fn apply_fill(sprite: &SpriteNode, properties: PropertyReader<'_>) -> SpriteMode {
    let start = properties.number_or("fillStart", 0.0);
    let range = properties.number_or("fillRange", 0.0);
    let fill_type = properties.choice("fillType", 0, &[FillType::Horizontal, FillType::Vertical, FillType::Radial]);
    let (direction, start) = match (fill_type, range < 0.0) {
        (FillType::Horizontal, false) => (FillDirection::Right, start),
        (FillType::Horizontal, true) => (FillDirection::Left, 1.0 - start),
        (FillType::Vertical, false) => (FillDirection::Up, start),
        (FillType::Vertical, true) => (FillDirection::Down, 1.0 - start),
        // Creator's radial fill starts at +x, and the engine's a quarter of a turn further, at the top.
        (FillType::Radial, false) => (FillDirection::Anticlockwise, start - 0.25),
        (FillType::Radial, true) => (FillDirection::Clockwise, 0.25 - start),
    };
    sprite.set_fill_start(start);
    sprite.set_fill_center(properties.vector_or("fillCenter", [0.0; 2]));
    SpriteMode::Filled { direction, amount: range.abs() }
}

pub(super) fn blend_func(properties: PropertyReader<'_>) -> BlendFunc {
    let factor =
        |name| properties.read(name, "a blend factor", |value| BlendFactor::from_gl(finite_number(value)? as i64));
    BlendFunc::new(
        factor("srcBlendFactor").unwrap_or(BlendFactor::SourceAlpha),
        factor("dstBlendFactor").unwrap_or(BlendFactor::OneMinusSourceAlpha),
    )
}
