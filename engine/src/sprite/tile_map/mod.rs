//! Tiled maps. A map is a node, and each of its layers that draws anything is a child node.
//!
//! Loading has three steps, and only the last two need a device:
//!
//! 1. `read` runs the parsers in `parse` on the map and on its tile set and template files. The result is plain data.
//! 2. `load` loads the textures, and works out what depends on their sizes.
//! 3. `map_node` creates the nodes.

mod cells;
mod detect;
mod grid;
mod image_layer;
mod layer;
mod layer_info;
mod load;
mod map;
mod map_node;
mod object;
mod object_layer;
mod object_placement;
mod parse;
mod properties;
mod read;
mod textures;
mod tile;
mod tile_layer;
mod tile_set;

pub(crate) use detect::is_tile_map;
pub use grid::MapOrientation;
pub use image_layer::{ImageLayer, ImageLayerNode};
pub use layer_info::LayerInfo;
pub use map_node::{TileMap, TileMapNode};
pub use object::{MapObject, ObjectAlignment, ObjectGroup, ObjectShape, ObjectText};
pub use object_layer::{ObjectLayer, ObjectLayerNode};
pub use properties::{MapProperties, PropertyValue, TypedProperties};
pub use tile::Tile;
pub use tile_layer::{PlacedTile, TileLayer, TileLayerNode};
pub use tile_set::{TileFrame, TileInfo, TileSet};
