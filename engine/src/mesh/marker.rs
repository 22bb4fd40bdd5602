//! Markers: the entities of a level, such as spawn points, items and lights.

use std::collections::BTreeMap;

use crate::base::{IntoVec3, Vec3};

/// An entity that a level defines but does not draw, such as a spawn point, an item or a light.
#[doc(alias = "IEntity", alias = "entity")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The entity's class, such as `info_player_deathmatch`.
    pub class_name: String,
    /// The entity's position, in the mesh's space.
    pub position: Vec3,
    /// The direction that the entity faces, as a rotation about Y in degrees: 0 faces +Z, and 90 faces +X.
    pub heading: f32,
    /// The entity's other properties. Keys are in lower case, and values are as the file spells them.
    pub properties: BTreeMap<String, String>,
}

impl Marker {
    /// A marker with no properties.
    pub fn new(class_name: impl Into<String>, position: impl IntoVec3, heading: f32) -> Self {
        Self { class_name: class_name.into(), position: position.into_vec3(), heading, properties: BTreeMap::new() }
    }
}
