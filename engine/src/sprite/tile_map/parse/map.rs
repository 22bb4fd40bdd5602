//! Parses the root of each of Tiled's three file types: a map, an external tile set and a template.

use super::element::MapElement;
use super::layers::LayerDocument;
use super::objects::ObjectDocument;
use super::parser::Parser;
use super::tile_set::TileSetDocument;
use crate::base::{Color, Error, ErrorKind, Result};
use crate::sprite::tile_map::grid::{GridSettings, MapOrientation, PixelVec, RenderOrder, Stagger};
use crate::sprite::tile_map::properties::Properties;

/// The content of a map file.
pub(crate) struct MapDocument {
    pub(crate) header: MapHeader,
    pub(crate) tile_sets: Vec<TileSetEntry>,
    /// From back to front, with group layers flattened.
    pub(crate) layers: Vec<LayerDocument>,
}

/// The attributes and custom properties of the `map` element.
pub(crate) struct MapHeader {
    pub(crate) grid: GridSettings,
    pub(crate) is_infinite: bool,
    pub(crate) class: String,
    pub(crate) properties: Properties,
    pub(crate) background_color: Option<Color>,
    pub(crate) parallax_origin: PixelVec,
}

/// A `tileset` element of a map.
pub(crate) struct TileSetEntry {
    pub(crate) first_gid: u32,
    pub(crate) source: TileSetSource,
}

pub(crate) enum TileSetSource {
    /// The path of an external tile set, relative to the map.
    File(String),
    Embedded(Box<TileSetDocument>),
}

/// The content of a template file.
pub(crate) struct TemplateDocument {
    pub(crate) object: ObjectDocument,
    /// The tile set of a tile object.
    pub(crate) tile_set: Option<TileSetReference>,
}

/// The `tileset` element of a template, which is always external.
pub(crate) struct TileSetReference {
    pub(crate) first_gid: u32,
    /// The tile set's path, relative to the template.
    pub(crate) source: String,
}

impl Parser<'_> {
    pub(crate) fn map(&self) -> Result<MapDocument> {
        self.with_root("map", |map| {
            let is_infinite = map.is_set("infinite")?;
            let grid = self.grid(map)?;
            if !is_infinite && (grid.columns == 0 || grid.rows == 0) {
                return Err(map.error("this map has no cells"));
            }
            let mut tile_sets = Vec::new();
            for set in map.list("tileset", "tilesets")? {
                let source = match set.optional_string("source")? {
                    Some(name) => TileSetSource::File(name),
                    None => TileSetSource::Embedded(Box::new(self.tile_set(set)?)),
                };
                tile_sets.push(TileSetEntry { first_gid: set.required_integer("firstgid")?, source });
            }
            let header = MapHeader {
                grid,
                is_infinite,
                class: map.string("class")?,
                properties: self.properties(map)?,
                background_color: self.color(map, "backgroundcolor")?,
                parallax_origin: map.vector(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
            };
            Ok(MapDocument { header, tile_sets, layers: self.layers(map, &grid, is_infinite)? })
        })
    }

    pub(crate) fn tile_set_file(&self) -> Result<TileSetDocument> {
        self.with_root("tileset", |set| self.tile_set(set))
    }

    pub(crate) fn template(&self) -> Result<TemplateDocument> {
        self.with_root("template", |template| {
            let object = template.child("object").ok_or_else(|| template.error("this template has no object"))?;
            let tile_set = match template.child("tileset") {
                Some(set) => {
                    let source =
                        set.optional_string("source")?.ok_or_else(|| set.field_error("source", "is missing"))?;
                    Some(TileSetReference { first_gid: set.required_integer("firstgid")?, source })
                }
                None => None,
            };
            Ok(TemplateDocument { object: self.object(object)?, tile_set })
        })
    }

    fn grid(&self, map: MapElement<'_>) -> Result<GridSettings> {
        let orientation = match &*map.keyword("orientation")? {
            "orthogonal" | "" => MapOrientation::Orthogonal,
            "isometric" => MapOrientation::Isometric,
            "staggered" => MapOrientation::Staggered,
            "hexagonal" => MapOrientation::Hexagonal,
            other => {
                let cause = format!(
                    "the orientation \"{other:.40}\" is not read; orthogonal, isometric, staggered and hexagonal are"
                );
                return Err(map.locate(Error::new(ErrorKind::Unsupported, cause)));
            }
        };
        let is_hexagonal = orientation == MapOrientation::Hexagonal;
        let stagger = Stagger {
            axis: self.choice(map, "staggeraxis", &[("y", 1), ("x", 0)])?,
            parity: self.choice(map, "staggerindex", &[("odd", 1), ("even", 0)])?,
            side_length: if is_hexagonal { map.number_or("hexsidelength", 0.0)?.max(0.0) } else { 0.0 },
        };
        let order = |leftwards, upwards| RenderOrder { leftwards, upwards };
        let render_orders = [
            ("right-down", order(false, false)),
            ("right-up", order(false, true)),
            ("left-down", order(true, false)),
            ("left-up", order(true, true)),
        ];
        Ok(GridSettings {
            orientation,
            stagger,
            render_order: self.choice(map, "renderorder", &render_orders)?,
            tile_size: map.tile_size()?,
            columns: map.required_integer("width")?,
            rows: map.required_integer("height")?,
        })
    }
}
