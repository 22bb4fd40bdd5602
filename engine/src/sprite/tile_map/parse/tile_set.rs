//! Parses a tile set, whether it is embedded in a map or has a file of its own.

use std::collections::BTreeMap;

use super::element::MapElement;
use super::image::ImageDocument;
use super::objects::ObjectDocument;
use super::parser::Parser;
use crate::base::{Rect, Result, Vec2, vec2};
use crate::io::Json;
use crate::sprite::tile_map::grid::PixelVec;
use crate::sprite::tile_map::object::ObjectAlignment;
use crate::sprite::tile_map::properties::Properties;
use crate::sprite::tile_map::tile_set::{TileFrame, TileRenderOptions};

const ALIGNMENTS: [(&str, Option<ObjectAlignment>); 10] = [
    ("unspecified", None),
    ("topleft", Some(ObjectAlignment::TopLeft)),
    ("top", Some(ObjectAlignment::Top)),
    ("topright", Some(ObjectAlignment::TopRight)),
    ("left", Some(ObjectAlignment::Left)),
    ("center", Some(ObjectAlignment::Center)),
    ("right", Some(ObjectAlignment::Right)),
    ("bottomleft", Some(ObjectAlignment::BottomLeft)),
    ("bottom", Some(ObjectAlignment::Bottom)),
    ("bottomright", Some(ObjectAlignment::BottomRight)),
];

/// A parsed tile set. Lengths are in pixels.
pub(crate) struct TileSetDocument {
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) tile_size: Vec2,
    pub(crate) spacing: f32,
    pub(crate) margin: f32,
    /// The drawing offset of every tile, with y up.
    pub(crate) offset: Vec2,
    pub(crate) render_options: TileRenderOptions,
    /// The cell size of the grid that collision shapes lie on, if that grid is isometric.
    pub(crate) isometric_grid: Option<PixelVec>,
    pub(crate) image: Option<ImageDocument>,
    pub(crate) properties: Properties,
    /// The tiles that have data of their own, by local id. Local ids count from 0.
    pub(crate) tiles: BTreeMap<u32, TileDocument>,
}

#[derive(Default)]
pub(crate) struct TileDocument {
    pub(crate) class: String,
    pub(crate) properties: Properties,
    pub(crate) image: Option<ImageDocument>,
    /// The tile's part of `image`. A width or a height of 0 stands for the image's.
    pub(crate) region: Rect,
    pub(crate) collision_shapes: Vec<ObjectDocument>,
    /// The animation, with local ids in place of gids.
    pub(crate) frames: Vec<TileFrame>,
}

impl Parser<'_> {
    pub(super) fn tile_set(&self, set: MapElement<'_>) -> Result<TileSetDocument> {
        let image = self.image(set)?;
        // An image collection's tile size is only that of its largest tile, and is 0 while the collection is empty.
        let tile_size = if image.is_some() { set.tile_size()? } else { set.vector(["tilewidth", "tileheight"], 0.0)? };
        let offset = match set.child("tileoffset") {
            Some(offset) => offset.vector(["x", "y"], 0.0)?,
            None => PixelVec::new(0.0, 0.0),
        };
        let isometric_grid = match set.child("grid") {
            Some(grid) if grid.keyword("orientation")? == "isometric" => Some(grid.vector(["width", "height"], 0.0)?),
            _ => None,
        };
        Ok(TileSetDocument {
            name: set.string("name")?,
            class: set.string("class")?,
            tile_size: tile_size.map(|side| side as f32),
            spacing: set.number_or("spacing", 0.0)?.max(0.0) as f32,
            margin: set.number_or("margin", 0.0)?.max(0.0) as f32,
            offset: vec2(offset.x as f32, 0.0 - offset.y as f32),
            render_options: TileRenderOptions {
                object_alignment: self.choice(set, "objectalignment", &ALIGNMENTS)?,
                renders_at_grid_size: self.choice(set, "tilerendersize", &[("tile", false), ("grid", true)])?,
                preserves_aspect: self.choice(set, "fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?,
            },
            isometric_grid: isometric_grid.filter(|size| size.x > 0.0 && size.y > 0.0),
            image,
            properties: self.properties(set)?,
            tiles: self.tiles(set)?,
        })
    }

    fn tiles(&self, set: MapElement<'_>) -> Result<BTreeMap<u32, TileDocument>> {
        let mut tiles = BTreeMap::new();
        // Before Tiled 1.2, JSON had two objects keyed by tile id: `tiles` and `tileproperties`.
        if let Some(MapElement::Json(by_id)) = set.child("tiles")
            && by_id.value().is_object()
        {
            for (id, tile) in by_id.entries()? {
                tiles.insert(parse_id(id, tile)?, self.tile(MapElement::Json(tile))?);
            }
        } else {
            for tile in set.list("tile", "tiles")? {
                tiles.insert(tile.required_integer("id")?, self.tile(tile)?);
            }
        }
        if let MapElement::Json(set) = set
            && set.get("tileproperties").value().is_object()
        {
            for (id, values) in set.get("tileproperties").entries()? {
                let properties = self.keyed_properties(values, set.get("tilepropertytypes").get(id))?;
                tiles.entry(parse_id(id, values)?).or_default().properties = properties;
            }
        }
        Ok(tiles)
    }

    fn tile(&self, tile: MapElement<'_>) -> Result<TileDocument> {
        let frames = match (tile, tile.child("animation")) {
            (MapElement::Xml(_), Some(animation)) => animation.list("frame", "animation")?,
            _ => tile.list("frame", "animation")?,
        };
        let frames = frames.into_iter().map(|frame| {
            Ok(TileFrame { gid: frame.required_integer("tileid")?, duration_ms: frame.required_integer("duration")? })
        });
        let corner = tile.vector(["x", "y"], 0.0)?.map(|pixels| pixels as f32);
        let size = tile.vector(["width", "height"], 0.0)?.map(|pixels| pixels as f32);
        Ok(TileDocument {
            class: tile.type_or_class()?.unwrap_or_default(),
            properties: self.properties(tile)?,
            // Tiled applies no colour key to the images of a collection.
            image: self.image(tile)?.map(|image| ImageDocument { color_key: None, ..image }),
            region: Rect::at(corner, size),
            collision_shapes: tile.child("objectgroup").map_or(Ok(Vec::new()), |group| self.objects(group))?,
            frames: frames.collect::<Result<_>>()?,
        })
    }
}

fn parse_id(key: &str, value: Json<'_>) -> Result<u32> {
    key.parse().map_err(|_| value.error("this key is not a tile's id"))
}
