//! The named places of a level.

use std::collections::BTreeMap;

use crate::base::{IntoVec3, Vec3};

/// Something that a level places but does not draw: a start point, an item, a light.
#[doc(alias = "IEntity", alias = "entity")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// What it is, such as `info_player_deathmatch`.
    pub class_name: String,
    /// Where it is, in the mesh's space.
    pub position: Vec3,
    /// The rotation about Y, in degrees, that turns a node's +Z the way it faces: 0 is along +Z, and 90 along +X.
    pub heading: f32,
    /// What else the file says of it, by keys in lower case. The values are as the file spells them.
    pub properties: BTreeMap<String, String>,
}

impl Marker {
    /// A marker with no properties.
    pub fn new(class_name: impl Into<String>, position: impl IntoVec3, heading: f32) -> Self {
        Self { class_name: class_name.into(), position: position.into_vec3(), heading, properties: BTreeMap::new() }
    }
}
