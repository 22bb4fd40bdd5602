//! Text nodes in an `.irr` file. Irrlicht writes nothing of their own, so these attributes' names are ours.

use super::{Attributes, LoadContext, SaveContext};
use crate::base::{Color, Result};
use crate::sprite::{BillboardTextNode, Font};

pub(super) fn create(context: &LoadContext<'_>, attributes: &Attributes) -> Result<BillboardTextNode> {
    let (words, size) = (attributes.text("Text").unwrap_or_default(), attributes.get_or("Size", 10.0)?);
    let text = context.scene().add_billboard_text(words, &Font::default(), size);
    text.set_tint(attributes.get_or("TextColor", Color::WHITE)?);
    Ok(text)
}

pub(super) fn save(context: &SaveContext<'_>, node: &BillboardTextNode, attributes: &mut Attributes) -> Result<()> {
    if node.font().with_size(1.0) != Font::default().with_size(1.0) {
        context.warn("a text's font is left out, so it will load in the default one");
    }
    attributes.set("Text", node.text());
    attributes.set("Size", node.size());
    attributes.set("TextColor", node.tint());
    Ok(())
}
