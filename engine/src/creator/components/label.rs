//! `cc.Label`, `cc.LabelOutline` and `cc.LabelShadow`.

use super::Component;
use super::behaviour::{Behaviour, clone_behaviour};
use super::property_reader::PropertyReader;
use super::sprite::blend_func;
use crate::base::{Color, Handle, Result};
use crate::creator::{Asset, AssetType, Value};
use crate::scene::SceneNode;
use crate::sprite::{Font, FontStyle, Label, Overflow};
use crate::text::{Align, VerticalAlign};
use crate::video::Filter;

// The bits of `styleFlags`.
const STYLE_BOLD: u8 = 1;
const STYLE_ITALIC: u8 = 2;
const STYLE_UNDERLINE: u8 = 4;

/// Remembers the text and the font that it last gave the node, and sets them again only when their properties change.
/// The program may have set others on the node directly.
#[derive(Clone, Default)]
pub(super) struct LabelRenderer {
    text: Option<String>,
    font: Option<FontChoice>,
}

#[derive(Clone, PartialEq)]
struct FontChoice {
    /// `None` for the system font.
    asset: Option<Handle<Asset>>,
    size: f32,
}

#[derive(Clone)]
pub(super) struct LabelOutline;

#[derive(Clone)]
pub(super) struct LabelShadow;

pub(super) fn add_node(parent: &SceneNode) -> SceneNode {
    parent.add_label("", &Font::default()).into()
}

impl Behaviour for LabelRenderer {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let Some(label) = node.downcast::<Label>() else { return Ok(()) };
        let size = node.content_size();
        let overflow = properties.choice(
            "overflow",
            0,
            &[Overflow::None, Overflow::Clamp, Overflow::Shrink, Overflow::ResizeHeight],
        );
        label.set_overflow(overflow);
        if overflow != Overflow::None {
            label.set_content_size(size);
        }
        let font_asset = properties.asset("file", &[AssetType::BitmapFont, AssetType::TrueTypeFont]);
        let font_size = properties.number_or("fontSize", 40.0);
        let choice = FontChoice { asset: font_asset.cloned(), size: font_size };
        if self.font.as_ref() != Some(&choice) {
            let font = font_asset.map_or_else(
                || Ok(component.loader.registry.system_font.borrow().clone()),
                |font_asset| font_asset.font(),
            )?;
            label.set_font(&font.with_size(font_size));
            self.font = Some(choice);
        }
        let is_bitmap = font_asset.is_some_and(|font_asset| font_asset.info().is(AssetType::BitmapFont));
        label.set_skips_missing(is_bitmap);
        label.set_filter(font_asset.is_some_and(|font_asset| font_asset.is_pixel_art()).then_some(Filter::Nearest));
        label.set_font_style(read_font_style(properties));
        label.set_aligns_by_font_size(is_bitmap && overflow == Overflow::Shrink);
        label.set_letter_spacing(if is_bitmap { properties.number_or("spacingX", 0.0) } else { 0.0 });
        let mut line_height = properties.number_or("lineHeight", 40.0);
        // Only a bitmap label that shrinks has its line height scaled with its glyphs.
        if is_bitmap
            && overflow == Overflow::Shrink
            && let Some(font) = font_asset
        {
            line_height = (line_height * font_size / font.font()?.size()).min(f32::MAX);
        }
        label.set_line_height(Some(line_height).filter(|&height| height > 0.0));
        label.set_align(properties.choice("horizontalAlign", 0, &[Align::Left, Align::Center, Align::Right]));
        label.set_vertical_align(properties.choice(
            "verticalAlign",
            0,
            &[VerticalAlign::Top, VerticalAlign::Center, VerticalAlign::Bottom],
        ));
        label.set_wraps(properties.flag_or("enableWrapText", true) || overflow == Overflow::ResizeHeight);
        if font_asset.is_none()
            && let Some(family) = properties.text("fontFamily").filter(|family| !["", "Arial"].contains(family))
        {
            properties.warn(&format!("font families are not supported, so the system font stands in for {family:?}"));
        }
        let text = properties.read("string", "text", |value| match value {
            Value::Text(text) => Some(text.to_string()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        });
        // A build leaves out a default value, and the default text differs between Creator 1 and 2.
        let text =
            text.unwrap_or_else(|| if component.loader.database.is_creator_1_build { "Label" } else { "" }.into());
        if self.text.as_ref() != Some(&text) {
            label.set_text(self.text.insert(text));
        }
        label.update_layout();
        if label.has_missing_glyph() {
            properties.warn("no font has some of its letters; give one to Assets::set_system_font or --system-font");
        }
        node.set_blend_func(blend_func(properties));
        node.set_content_visible(component.is_enabled());
        Ok(())
    }

    clone_behaviour!();
}

/// Creator 2.3 and later save the style as the bits of `styleFlags`. Scripts and clips name each flag by itself.
fn read_font_style(properties: PropertyReader<'_>) -> FontStyle {
    let flags = properties.number_or("styleFlags", 0.0) as u8;
    let has_style = |bit: u8, old_name, name| properties.flag_or(name, properties.flag_or(old_name, flags & bit != 0));
    let thickness = Some(properties.number_or("underlineHeight", 0.0)).filter(|&points| points > 0.0);
    FontStyle {
        is_bold: has_style(STYLE_BOLD, "isBold", "enableBold"),
        is_italic: has_style(STYLE_ITALIC, "isItalic", "enableItalic"),
        is_underlined: has_style(STYLE_UNDERLINE, "isUnderline", "enableUnderline"),
        underline_thickness: thickness,
    }
}

impl Behaviour for LabelOutline {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let width = if component.is_enabled() { properties.number_or("width", 1.0) } else { 0.0 };
        if let Some(label) = node.downcast::<Label>() {
            label.set_outline(properties.color_or("color", Color::WHITE), width);
        }
        Ok(())
    }

    clone_behaviour!();
}

impl Behaviour for LabelShadow {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let color =
            if component.is_enabled() { properties.color_or("color", Color::WHITE) } else { Color::TRANSPARENT };
        if component.is_enabled() && properties.number_or("blur", 2.0) > 0.0 {
            properties.warn("`blur` is not supported, so the shadow is sharp");
        }
        if let Some(label) = node.downcast::<Label>() {
            label.set_shadow(color, properties.vector_or("offset", [2.0, 2.0]));
        }
        Ok(())
    }

    clone_behaviour!();
}
