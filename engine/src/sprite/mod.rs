//! The 2D layer, after cocos2d-x: sprites, labels, shapes, particles, tile maps, and the director.
//!
//! A [`SpriteLayer`](crate::scene::SpriteLayer) is a node kind, and its descendants are ordinary nodes. The file of
//! each 2D kind adds a `SceneNode::add_*` method, which creates a child of that kind.

mod animation;
mod atlas;
mod billboard_text;
mod content_scale;
mod director;
mod font;
mod frame;
mod frame_cache;
mod frame_table;
mod label;

mod animation_file;
mod label_layout;
mod layer;
mod particles;
mod platform;
mod shapes;
mod sprite_modes;
mod sprite_node;
mod text_block;
mod tile_map;
mod transition;

pub use animation::{Animation, AnimationFrame, FrameShown, NoteValue};
pub use animation_file::AnimationFile;
pub use atlas::{Atlas, AtlasFormat, AtlasPage, PlistKind};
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
pub use platform::{Platform, system_language};
pub use shapes::{ColorRect, ColorRectNode, Shapes, ShapesNode};
pub use sprite_modes::{FillDirection, SpriteMode};
pub use sprite_node::{Sprite, SpriteNode};
pub use text_block::{FontStyle, TextBlock, TextEffects, TextOutline, TextShadow};
pub(crate) use tile_map::is_tile_map;
pub use tile_map::{
    ImageLayer, ImageLayerNode, LayerInfo, MapObject, MapOrientation, MapProperties, ObjectAlignment, ObjectGroup,
    ObjectLayer, ObjectLayerNode, ObjectShape, ObjectText, PlacedTile, PropertyValue, Tile, TileFrame, TileInfo,
    TileLayer, TileLayerNode, TileMap, TileMapNode, TileSet, TypedProperties,
};
pub use transition::{Side, Transition};

/// Fails to compile unless `T` is `Send`. Handles are not, so this proves that a parser's result holds no texture.
const fn assert_send<T: Send>() {}

const _: () = assert_send::<crate::text::BitmapFont>();
