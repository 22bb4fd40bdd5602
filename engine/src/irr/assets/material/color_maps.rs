//! Finds a scene file's colour maps before any texture is loaded. A physically based material reads them as sRGB, and
//! a texture that was loaded in another form needs a read-back and a second copy at its first draw.

use std::collections::HashSet;

use super::pbr::{SECTION, section_of};
use crate::irr::format::attributes::{Attributes, Entry};
use crate::irr::format::document::Document;
use crate::video::{ColorSpace, MapKind};

/// The names of the textures that a file's materials read as sRGB colours, as the file spells them.
#[derive(Debug, Default)]
pub(crate) struct ColorMaps(HashSet<Box<str>>);

impl ColorMaps {
    /// This marks no attribute as used.
    pub(crate) fn of(document: &Document) -> Self {
        let maps = MapKind::ALL.iter().filter(|kind| kind.is_srgb()).map(|&kind| section_of(kind) + ".Texture");
        let slots: Vec<String> = maps.chain(["Texture1".to_owned()]).collect();
        let is_color_slot = |entry: &&Entry| slots.iter().any(|slot| slot.eq_ignore_ascii_case(&entry.name));
        let materials = document.records.iter().flat_map(|record| &record.materials).chain(&document.stored_assets);
        let entries = materials.filter(|material| is_physically_based(material)).flat_map(|material| &material.entries);
        Self(entries.filter(is_color_slot).map(|entry| entry.text.clone()).collect())
    }

    /// The form in which to load the texture `name`.
    pub(crate) fn space_of(&self, name: &str) -> ColorSpace {
        if self.0.contains(name) { ColorSpace::Srgb } else { ColorSpace::Stored }
    }
}

/// A custom shader reads its textures as they are stored.
fn is_physically_based(material: &Attributes) -> bool {
    let mut sections = material.entries.iter().filter_map(Entry::section_name);
    sections.any(|section| section.eq_ignore_ascii_case(SECTION))
        && !material.entries.iter().any(|entry| entry.name.eq_ignore_ascii_case("ml:Shader"))
}
