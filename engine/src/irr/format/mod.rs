//! The `.irr` format as plain data: XML text to records, and back. Nothing here knows a scene.
//!
//! In this module an "attribute" is Irrlicht's: an element such as `<float name="Size" value="10" />`. The `name` and
//! `value` inside its tag are called XML attributes.

pub(super) mod attributes;
pub(super) mod document;
mod entries;
pub(super) mod markup;
pub(super) mod parser;
pub(super) mod sections;
pub(super) mod source_file;
pub(super) mod values;
pub(super) mod writer;
mod xml_attributes;

/// The version of the `ml:` extensions. Version 2 added `<storedAssets>`. Raise it when an earlier release would
/// misread a file.
pub(super) const FORMAT_VERSION: i32 = 2;

/// Comes before the name of each attribute that overrides a setting of a factory-made node's kind.
pub(super) const KIND_PREFIX: &str = "ml:Kind.";
