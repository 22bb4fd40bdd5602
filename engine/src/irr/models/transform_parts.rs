//! A choice among the parts of a transform as an attribute, such as "Position Scale".

use crate::irr::{FromAttribute, ToAttribute};
use crate::scene::TransformParts;

impl ToAttribute for TransformParts {
    const KIND: &'static str = "string";

    fn to_text(&self) -> String {
        let parts = [("Position", self.position), ("Rotation", self.rotation), ("Scale", self.scale)];
        let names: Vec<_> = parts.into_iter().filter(|&(_, is_chosen)| is_chosen).map(|(name, _)| name).collect();
        names.join(" ")
    }
}

impl FromAttribute for TransformParts {
    const EXPECTED: &'static str = "any of the words Position, Rotation and Scale";

    fn parse(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        for word in text.split_whitespace() {
            match &*word.to_lowercase() {
                "position" => parts.position = true,
                "rotation" => parts.rotation = true,
                "scale" => parts.scale = true,
                _ => return None,
            }
        }
        Some(parts)
    }
}
