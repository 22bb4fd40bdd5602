//! The 2D layer, after cocos2d-x: sprites, labels, shapes, particles, tile maps, and the director.
//!
//! A [`SpriteLayer`](crate::scene::SpriteLayer) is a kind of node, and all under it are ordinary nodes. Each file here
//! adds its own `SceneNode::add_*`, which makes the new node a child of that one.

mod animation;
mod atlas;
mod billboard_text;
mod director;
mod font;
mod frame;
mod frame_cache;
mod label;
mod label_glyphs;
mod label_layout;
mod layer;
mod particles;
mod shapes;
mod sprite_modes;
mod sprite_node;
mod system;
mod tile_map;
mod transition;

pub use animation::{Animation, AnimationFile, AnimationFrame, FrameShown, NoteValue};
pub use atlas::{Atlas, AtlasFormat, PlistKind};
pub use billboard_text::{BillboardText, BillboardTextNode};
pub use director::Director;
pub use font::Font;
pub use frame::{FrameMesh, FrameShape, SpriteFrame};
pub use frame_cache::SpriteFrameCache;
pub use label::{Label, LabelNode};
pub use label_layout::Overflow;
pub use layer::SpriteLayerNode;
pub use particles::{
    Emitter, EmitterMode, EmitterNode, EmitterParticle, EmitterSimulation, ParticleSettings, ParticleTexture, Spread,
};
pub use shapes::{ColorRect, ColorRectNode, Shapes, ShapesNode};
pub use sprite_modes::{FillDirection, SpriteMode};
pub use sprite_node::{Sprite, SpriteNode};
pub use system::{Platform, system_language};
pub use tile_map::{
    MapObject, MapOrientation, MapProperties, ObjectGroup, ObjectShape, Tile, TileLayer, TileLayerNode, TileMap,
    TileMapNode, TileSet,
};
pub use transition::{Side, Transition};
