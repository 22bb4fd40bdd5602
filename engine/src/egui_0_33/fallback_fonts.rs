//! Finds fonts on the system for the characters that egui's fonts lack, such as Chinese ones.
//!
//! The search is slow and such fonts are large, so nothing is read until a character is missing.

use std::collections::BTreeSet;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::epaint::{ClippedShape, Shape};
use egui::{Context, FontData, FontFamily};
use fontdb::{Database, FaceInfo, Style, Weight};

/// The fonts that the systems use for their own interfaces. These are tried before the rest, in this order.
const PREFERRED_FAMILIES: [&str; 10] = [
    "Segoe UI",
    "Noto Sans",
    "DejaVu Sans",
    "Microsoft YaHei",
    "Malgun Gothic",
    "PingFang SC",
    "Hiragino Sans GB",
    "Apple SD Gothic Neo",
    "Noto Sans CJK SC",
    "WenQuanYi Micro Hei",
];

#[derive(Default)]
pub(super) struct FallbackFonts {
    pub(super) is_disabled: bool,
    /// The system's fonts. `None` until a character is missing.
    database: Option<Database>,
    /// The characters that have been searched for, whether or not a font had them.
    searched: BTreeSet<char>,
    /// The names under which fonts were given to egui.
    added: Vec<String>,
}

impl FallbackFonts {
    /// Gives egui fonts for the characters in `shapes` that it could not draw. Its next pass has them.
    pub(super) fn add_missing(&mut self, context: &Context, shapes: &[ClippedShape]) {
        if self.is_disabled {
            return;
        }
        // `Context::set_fonts` discards the fonts that were added.
        if context.fonts(|fonts| self.added.iter().any(|name| !fonts.definitions().font_data.contains_key(name))) {
            self.added.clear();
            self.searched.clear();
        }
        let mut missing = BTreeSet::new();
        for ClippedShape { shape, .. } in shapes {
            self.collect_missing(context, shape, &mut missing);
        }
        if missing.is_empty() {
            return;
        }
        self.searched.extend(&missing);
        let database = self.database.get_or_insert_with(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            database
        });
        let mut faces: Vec<_> = database.faces().collect();
        faces.sort_by_cached_key(|&face| rank(face));
        for face in faces {
            if missing.is_empty() {
                break;
            }
            let font = database.with_face_data(face.id, |bytes, index| take_covered(bytes, index, &mut missing));
            let name = format!("system font {}", face.post_script_name);
            if let Some(font) = font.flatten()
                && !self.added.contains(&name)
            {
                let families = context.fonts(|fonts| fonts.families());
                let last_of = |family: FontFamily| InsertFontFamily { family, priority: FontPriority::Lowest };
                context.add_font(FontInsert::new(&name, font, families.into_iter().map(last_of).collect()));
                self.added.push(name);
            }
        }
    }

    fn collect_missing(&self, context: &Context, shape: &Shape, missing: &mut BTreeSet<char>) {
        match shape {
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.collect_missing(context, shape, missing);
                }
            }
            Shape::Text(text) if !text.galley.text().is_ascii() => context.fonts_mut(|fonts| {
                let job = &text.galley.job;
                for section in &job.sections {
                    let font = &section.format.font_id;
                    let characters = job.text.get(section.byte_range.clone()).unwrap_or_default().chars();
                    let is_new = |character: &char| !character.is_ascii() && !self.searched.contains(character);
                    missing.extend(characters.filter(is_new).filter(|&character| !fonts.has_glyph(font, character)));
                }
            }),
            _ => {}
        }
    }
}

/// The order in which to try fonts: upright ones of normal weight first. The name makes it the same in every run.
fn rank(face: &FaceInfo) -> impl Ord + use<> {
    let is_named = |family: &&str| face.families.iter().any(|(name, _)| name == family);
    let preference = PREFERRED_FAMILIES.iter().position(is_named).unwrap_or(PREFERRED_FAMILIES.len());
    (face.style != Style::Normal, preference, face.weight.0.abs_diff(Weight::NORMAL.0), face.post_script_name.clone())
}

/// Removes from `missing` the characters that a font has, and returns the font if it has any.
///
/// egui panics on a font that does not parse, and draws only outlines, so both are checked.
fn take_covered(bytes: &[u8], index: u32, missing: &mut BTreeSet<char>) -> Option<FontData> {
    let face = ttf_parser::Face::parse(bytes, index).ok()?;
    let count = missing.len();
    missing.retain(|&character| {
        let glyph = face.glyph_index(character);
        !glyph.is_some_and(|glyph| character.is_whitespace() || face.glyph_bounding_box(glyph).is_some())
    });
    (missing.len() < count).then(|| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
}
