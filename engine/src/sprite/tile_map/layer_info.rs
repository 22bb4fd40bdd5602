//! The attributes that Tiled gives to layers of every type, as plain data.

use std::sync::Arc;

use super::grid::PixelVec;
use super::properties::{MapProperties, TypedProperties};
use crate::base::{Color, Vec2, vec2};
use crate::video::BlendFunc;

/// The attributes of a layer of any type, or of a group layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerInfo {
    /// The layer's id, which is unique in the map. It is 0 in a file from before Tiled 1.2.
    pub id: u32,
    /// The layer's name.
    pub name: String,
    /// The layer's class.
    pub class: String,
    /// Whether the layer and all its parent groups are visible in Tiled.
    pub visible: bool,
    /// The parallax factor, multiplied by those of the parent groups. At 1 the layer scrolls with the map.
    pub parallax: Vec2,
    /// The layer's custom properties, as text.
    pub properties: MapProperties,
    /// The layer's custom properties, with their types.
    pub typed_properties: TypedProperties,
    /// The parent group, if the layer is in one.
    pub group: Option<Arc<LayerInfo>>,
}

impl Default for LayerInfo {
    fn default() -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            visible: true,
            parallax: vec2(1.0, 1.0),
            properties: MapProperties::new(),
            typed_properties: TypedProperties::new(),
            group: None,
        }
    }
}

/// How a layer is drawn: its attributes combined with those of its parent groups.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerStyle {
    pub(super) opacity: f32,
    pub(super) tint: Color,
    pub(super) offset: PixelVec,
    pub(super) blend: BlendFunc,
}
