//! Loading and saving `text` nodes. Irrlicht saves no attributes for them, so the attribute names are marshlight's.

use crate::base::{Color, ErrorKind, Result};
use crate::io::AssetFile;
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::sprite::{BillboardTextNode, Font};

pub(super) fn create(context: &LoadContext<'_>, attributes: &Attributes) -> Result<BillboardTextNode> {
    let string = attributes.text("Text").unwrap_or_default();
    let size = attributes.get_or("Size", 10.0)?;
    let mut font = load_font(context, attributes)?;
    if let Some(points) = attributes.get("ml:FontSize")? {
        font = font.with_size(points);
    }
    let text = context.scene().add_billboard_text(string, &font, size);
    text.set_tint(attributes.get_or("TextColor", Color::WHITE)?);
    Ok(text)
}

/// Loads the font that `ml:Font` names. A missing font gives a warning and the default font.
fn load_font(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Font> {
    let Some(path) = attributes.text("ml:Font") else { return Ok(Font::default()) };
    context.record_path(path);
    let scene = context.scene();
    let index = attributes.get_or("ml:FontIndex", 0.0f64)? as usize;
    let load = |file| if index == 0 { scene.font_at(&file) } else { scene.nth_outline_font(&file, index) };
    match context.find(path).and_then(load) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            context.warn(format!("a text is drawn in the default font: {error}"));
            attributes.leave_unused("ml:Font");
            attributes.leave_unused("ml:FontIndex");
            Ok(Font::default())
        }
        loaded => loaded,
    }
}

pub(super) fn save(context: &SaveContext<'_>, node: &BillboardTextNode, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Text", node.text());
    attributes.set("Size", node.size());
    attributes.set("TextColor", node.tint());
    let font = node.font();
    if font.with_size(1.0) != Font::default().with_size(1.0) {
        let no_file = || context.cannot_save("its font has no file. Give it one from SceneManager::font");
        let (file, index) = context.scene().font_file(&font).ok_or_else(no_file)?;
        attributes.set("ml:Font", context.path_of(&AssetFile::Found(file)).ok_or_else(no_file)?);
        attributes.set_unless_default("ml:FontIndex", index as u64, 0);
    }
    if font != Font::default() {
        attributes.set("ml:FontSize", font.size());
    }
    Ok(())
}
