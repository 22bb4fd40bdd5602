//! Parses one Tiled map, tile set or template, in XML or JSON, into plain data: the `*Document` types.
//!
//! A parser opens no other file and makes no handle. `read` follows the references between files.

mod cell_data;
mod element;
mod image;
mod layers;
mod map;
mod objects;
mod parser;
mod properties;
mod tile_set;

pub(super) use image::{ImageDocument, ImageSource};
pub(super) use layers::{LayerContent, LayerDocument};
pub(super) use map::{MapDocument, MapHeader, TileSetSource};
pub(super) use objects::{ObjectDocument, ShapeDocument, TemplateTile};
pub(super) use parser::{ParseContext, Parser};
pub(super) use tile_set::TileSetDocument;
