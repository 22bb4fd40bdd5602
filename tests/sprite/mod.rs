//! Sprites, labels, and the atlases, fonts and textures that they come from.

mod atlases;
mod custom_kinds;
mod director;
mod drawing;
mod fonts;
mod formats;
mod frame_cache;
mod glyph_pages;
mod options;
mod textures;
mod threads;
mod tile_map;
mod tiling;
