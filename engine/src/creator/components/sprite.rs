//! `cc.Sprite`.

use super::{Behaviour, Component};
use crate::base::{Handle, Rect, Result};
use crate::creator::assets::Content;
use crate::creator::{Asset, Properties};
use crate::scene::SceneNode;
use crate::sprite::{FillDirection, FrameShape, Sprite, SpriteFrame, SpriteMode, SpriteNode};
use crate::video::{BlendFactor, BlendFunc, Filter};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Simple,
    Sliced,
    Tiled,
    Filled,
}

#[derive(Clone, Copy, PartialEq)]
enum SizeMode {
    Custom,
    Trimmed,
    Raw,
}

#[derive(Default)]
pub(super) struct SpriteLook {
    /// Only a change of these touches the node's frame and size, which the program may have set itself.
    shown: Option<(Option<Handle<Asset>>, SizeMode)>,
}

pub(super) fn add(parent: &SceneNode) -> SceneNode {
    parent.add_sprite(&blank()).into()
}

fn blank() -> Handle<SpriteFrame> {
    SpriteFrame::awaiting("", FrameShape::new(Rect::default()))
}

impl Behaviour for SpriteLook {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let (Some(sprite), saved) = (node.downcast::<Sprite>(), own.properties()) else { return Ok(()) };
        let (blend, asset) = (blend_func(&saved)?, saved.optional_asset("spriteFrame"));
        // A mesh sprite with no vertices of its own is a simple one.
        let kind = saved.choice("type", 0, &[Type::Simple, Type::Sliced, Type::Tiled, Type::Filled, Type::Simple])?;
        let size_mode = saved.choice("sizeMode", 1, &[SizeMode::Custom, SizeMode::Trimmed, SizeMode::Raw])?;
        let wanted = Some((asset.cloned(), size_mode));
        if self.shown != wanted {
            let frame = asset.map_or(Ok(blank()), |asset| asset.frame_as(blend.source == BlendFactor::One))?;
            let is_sized = asset.is_some() && (self.shown.is_some() || own.should_be_on(node));
            let size = match size_mode {
                SizeMode::Trimmed if is_sized => frame.shape().rect.size(),
                SizeMode::Raw if is_sized => frame.shape().source_size,
                _ => node.content_size(),
            };
            sprite.set_frame(&frame);
            sprite.set_content_size(size);
            sprite.set_filter(asset.filter(|asset| asset.is_pixel_art()).map(|_| Filter::Nearest));
            self.shown = wanted;
        }
        sprite.set_trimmed(kind != Type::Simple || saved.flag_or("isTrimmedMode", true)?);
        // A plist's frames were padded for the way that Creator filters them. Tiles would show seams.
        let is_in_sheet = asset.is_some_and(|asset| matches!(asset.content, Content::Frame { is_in_sheet: true, .. }));
        sprite.set(|own| own.reads_outside = is_in_sheet && kind != Type::Tiled);
        sprite.set_mode(match kind {
            Type::Simple => SpriteMode::Simple,
            Type::Sliced => SpriteMode::Sliced { borders: sprite.frame().shape().borders },
            Type::Tiled => SpriteMode::Tiled,
            Type::Filled => fill(&sprite, &saved)?,
        });
        node.set_blend_func(blend);
        node.set_content_visible(own.is_enabled());
        Ok(())
    }
}

fn fill(sprite: &SpriteNode, saved: &Properties) -> Result<SpriteMode> {
    use FillDirection::{Anticlockwise, Clockwise, Down, Left, Right, Up};
    let (start, range) = (saved.number_or("fillStart", 0.0)?, saved.number_or("fillRange", 0.0)?);
    // Creator's turns start at +x, and ours at the top.
    let ways = [
        [(Right, start), (Left, 1.0 - start)],
        [(Up, start), (Down, 1.0 - start)],
        [(Anticlockwise, start - 0.25), (Clockwise, 0.25 - start)],
    ];
    let (direction, start) = saved.choice("fillType", 0, &ways)?[usize::from(range < 0.0)];
    sprite.set_fill_start(start);
    sprite.set_fill_center(saved.vector_or("fillCenter", [0.0; 2])?);
    Ok(SpriteMode::Filled { direction, amount: range.abs() })
}

pub(super) fn blend_func(saved: &Properties) -> Result<BlendFunc> {
    let factor = |name, usual: BlendFactor| {
        saved.number_or(name, f32::from(usual as u16)).map(|it| BlendFactor::from_gl(it as i64).unwrap_or(usual))
    };
    Ok(BlendFunc::new(
        factor("srcBlendFactor", BlendFactor::SourceAlpha)?,
        factor("dstBlendFactor", BlendFactor::OneMinusSourceAlpha)?,
    ))
}
