//! `cc.Label`, and its outline and shadow.

use super::{Behaviour, Component};
use crate::base::{Color, Handle, Result};
use crate::creator::{Asset, AssetType, Value};
use crate::scene::SceneNode;
use crate::sprite::{Font, Label, Overflow};
use crate::text::{Align, VerticalAlign};

/// What was last given to the node. Only a change is given again, since the program may have set its own.
#[derive(Default)]
pub(super) struct LabelLook {
    text: Option<String>,
    font: Option<(Option<Handle<Asset>>, f32)>,
}

pub(super) struct Outline;
pub(super) struct Shadow;

pub(super) fn add(parent: &SceneNode) -> SceneNode {
    parent.add_label("", &Font::default()).into()
}

impl Behaviour for LabelLook {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let (Some(label), saved, size) = (node.downcast::<Label>(), own.properties(), node.content_size()) else {
            return Ok(());
        };
        let overflow = saved.choice(
            "overflow",
            0,
            &[Overflow::None, Overflow::Clamp, Overflow::Shrink, Overflow::ResizeHeight],
        )?;
        label.set_overflow(overflow);
        if overflow != Overflow::None {
            label.set_content_size(size);
        }
        let (file, points) = (saved.optional_asset("file"), saved.number_or("fontSize", 40.0)?);
        if self.font != Some((file.cloned(), points)) {
            let font = file.map_or_else(|| Ok(own.loader.registry.system_font.borrow().clone()), |file| file.font())?;
            label.set_font(&font.with_size(points));
            self.font = Some((file.cloned(), points));
        }
        let is_bitmap = file.is_some_and(|file| file.info().is(AssetType::BitmapFont));
        label.set_skips_missing(is_bitmap);
        label.set_letter_spacing(if is_bitmap { saved.number_or("spacingX", 0.0)? } else { 0.0 });
        label.set_line_height(Some(saved.number_or("lineHeight", 40.0)?).filter(|&height| height > 0.0));
        label.set_align(saved.choice("horizontalAlign", 0, &[Align::Left, Align::Center, Align::Right])?);
        label.set_vertical_align(saved.choice(
            "verticalAlign",
            0,
            &[VerticalAlign::Top, VerticalAlign::Center, VerticalAlign::Bottom],
        )?);
        label.set_wraps(saved.flag_or("enableWrapText", true)? || overflow == Overflow::ResizeHeight);
        let text = match saved.get("string") {
            Value::Number(number) => number.to_string(),
            // A build leaves out the default, which has changed.
            Value::Null if own.loader.database.is_build_of_version_1 => "Label".into(),
            Value::Null => String::new(),
            _ => saved.text("string")?.to_owned(),
        };
        if self.text.as_ref() != Some(&text) {
            label.set_text(self.text.insert(text));
        }
        label.refit();
        node.set_content_visible(own.is_enabled());
        Ok(())
    }
}

impl Behaviour for Outline {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let saved = own.properties();
        let (color, width) = (
            saved.color_or("color", Color::WHITE)?,
            if own.is_enabled() { saved.number_or("width", 1.0)? } else { 0.0 },
        );
        node.downcast::<Label>().inspect(|label| label.set_outline(color, width));
        Ok(())
    }
}

impl Behaviour for Shadow {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let saved = own.properties();
        let color = if own.is_enabled() { saved.color_or("color", Color::WHITE)? } else { Color::TRANSPARENT };
        let offset = saved.vector_or("offset", [2.0, 2.0])?;
        node.downcast::<Label>().inspect(|label| label.set_shadow(color, offset));
        Ok(())
    }
}
