//! The second step of loading a map: loads the textures of a [`MapData`], and works out what depends on their sizes.
//!
//! A tile set has as many tiles as fit into its image. So the gids of the templates' tile sets, and the sizes of tile
//! objects, are only known here.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::cells::{Cell, CellArea, Cells};
use super::grid::{Grid, GridSettings, MapOrientation};
use super::image_layer::LayerImage;
use super::layer_info::{LayerInfo, LayerStyle};
use super::map::Map;
use super::object::{MapObject, ObjectGroup};
use super::object_placement::place_object;
use super::parse::{
    ImageDocument, LayerContent, LayerDocument, MapHeader, ObjectDocument, ParseContext, ShapeDocument, TemplateTile,
    TileSetDocument,
};
use super::read::{MapData, TileSetData};
use super::textures::{NO_REPEAT, TextureLoader};
use super::tile::{GID_MASK, Tile};
use super::tile_set::{TileAnimation, TileData, TileFrame, TileImage, TileSet, tile_set_of};
use crate::base::{Error, ErrorKind, Rect, Result, Vec2, vec2};
use crate::io::FileSystem;
use crate::video::VideoDriver;

/// A map that is ready to become nodes.
pub(super) struct LoadedMap {
    pub(super) map: Map,
    /// From back to front.
    pub(super) layers: Vec<LoadedLayer>,
}

pub(super) struct LoadedLayer {
    pub(super) info: Arc<LayerInfo>,
    pub(super) style: LayerStyle,
    pub(super) content: LoadedContent,
}

pub(super) enum LoadedContent {
    Tiles(Cells),
    Image(LayerImage),
    Objects {
        /// An index into [`Map::object_groups`].
        group: usize,
        /// The indices of the group's objects, from back to front.
        draw_order: Vec<usize>,
    },
}

/// Loads the textures of `data`, places its objects, and logs the map's warnings.
pub(super) fn load_map(
    data: MapData,
    driver: &VideoDriver,
    files: &FileSystem,
    points_per_pixel: f32,
) -> Result<LoadedMap> {
    let MapData { path, header, tile_sets, layers, context } = data;
    let loader = MapLoader {
        path: &path,
        textures: TextureLoader::new(driver, files),
        context,
        grid: Grid::new(header.grid, map_area(&header, &layers), points_per_pixel),
        tile_sets: Vec::new(),
        first_gids: Vec::new(),
        next_free_gid: 1,
        object_groups: Vec::new(),
    };
    loader.load(header, tile_sets, layers).map_err(|error| error.in_file(&path))
}

struct MapLoader<'a> {
    /// The map's file.
    path: &'a Path,
    textures: TextureLoader<'a>,
    context: ParseContext,
    grid: Grid,
    /// Sorted by first gid, once those that the map lists are loaded.
    tile_sets: Vec<TileSet>,
    /// The first gid of each of [`MapData::tile_sets`], in that list's order.
    first_gids: Vec<u32>,
    /// The lowest gid above all that the tile sets, the cells and the objects use.
    next_free_gid: u32,
    object_groups: Vec<ObjectGroup>,
}

impl MapLoader<'_> {
    fn load(mut self, header: MapHeader, tile_sets: Vec<TileSetData>, layers: Vec<LayerDocument>) -> Result<LoadedMap> {
        self.load_tile_sets(tile_sets, &layers)?;
        let layers = layers.into_iter().map(|layer| self.load_layer(layer)).collect::<Result<_>>()?;
        for warning in self.context.into_warnings() {
            log::warn!("{}: {warning}", self.path.display());
        }
        let grid = self.grid;
        let extents = self.tile_sets.iter().map(|set| set.max_extent(grid.tile_size(), grid.points_per_pixel));
        let map = Map {
            class: header.class,
            properties: header.properties,
            background_color: header.background_color,
            is_infinite: header.is_infinite,
            parallax_origin: grid.to_point(header.parallax_origin),
            max_tile_extent: extents.fold(0.0, f32::max),
            grid,
            tile_sets: self.tile_sets,
            object_groups: self.object_groups,
            object_index: OnceCell::new(),
        };
        Ok(LoadedMap { map, layers })
    }

    /// Loads the tile sets that the map lists. Then those that only templates use get the gids that are left.
    fn load_tile_sets(&mut self, tile_sets: Vec<TileSetData>, layers: &[LayerDocument]) -> Result<()> {
        let (listed, unlisted): (Vec<_>, Vec<_>) = tile_sets.into_iter().partition(|set| set.first_gid.is_some());
        for tile_set in listed {
            self.load_tile_set(tile_set)?;
        }
        self.tile_sets.sort_by_key(|set| set.first_gid);
        for layer in layers {
            self.reserve_gids(layer);
        }
        for tile_set in unlisted {
            self.load_tile_set(tile_set)?;
        }
        Ok(())
    }

    fn load_tile_set(&mut self, data: TileSetData) -> Result<()> {
        let TileSetData { first_gid, path, mut document } = data;
        let first_gid = first_gid.unwrap_or(self.next_free_gid);
        let image = match &document.image {
            Some(image) => Some((image.name(), self.textures.load(image, NO_REPEAT, &path)?)),
            None => None,
        };
        let mut tiles = BTreeMap::new();
        for (id, tile) in std::mem::take(&mut document.tiles) {
            let image = match &tile.image {
                Some(image) => self.load_tile_image(image, tile.region, &path)?,
                None => None,
            };
            let grid = self.collision_grid(&document, image.as_ref());
            let place_shape = |shape| place_object(shape, &grid, vec2(0.0, 0.0), &[]);
            let with_gid = |frame: TileFrame| TileFrame { gid: first_gid.saturating_add(frame.gid), ..frame };
            let tile_data = TileData {
                class: tile.class,
                properties: tile.properties,
                collision_shapes: tile.collision_shapes.into_iter().map(place_shape).collect(),
                animation: TileAnimation::new(tile.frames.into_iter().map(with_gid).collect()),
                image,
            };
            tiles.insert(first_gid.saturating_add(id), tile_data);
        }
        let set = TileSet {
            name: document.name,
            class: document.class,
            first_gid,
            tile_size: document.tile_size,
            spacing: document.spacing,
            margin: document.margin,
            offset: document.offset,
            image,
            properties: document.properties.text,
            typed_properties: document.properties.typed,
            render_options: document.render_options,
            tiles: Rc::new(tiles),
        };
        self.next_free_gid = self.next_free_gid.max(set.end_gid());
        self.first_gids.push(first_gid);
        self.tile_sets.push(set);
        Ok(())
    }

    /// Loads the image of a tile in an image collection. `None` if `region` lies outside the image.
    fn load_tile_image(&self, image: &ImageDocument, region: Rect, referrer: &Path) -> Result<Option<TileImage>> {
        let texture = self.textures.load(image, NO_REPEAT, referrer)?;
        let (width, height) = texture.size();
        let whole = Rect::new(0.0, 0.0, width as f32, height as f32);
        let size = region.size().zip(whole.size(), |given, full| if given > 0.0 { given } else { full });
        Ok(Rect::at(region.min(), size).intersection(whole).map(|region| TileImage { texture, region }))
    }

    /// The grid that a tile's collision shapes lie on. Tiled's collision editor shows a tile on a map of one cell.
    fn collision_grid(&self, tile_set: &TileSetDocument, image: Option<&TileImage>) -> Grid {
        let image_size = image.map_or(tile_set.tile_size, |image| image.region.size());
        let cell = match tile_set.isometric_grid {
            Some(size) => GridSettings::single_cell(MapOrientation::Isometric, size),
            None => GridSettings::single_cell(MapOrientation::Orthogonal, image_size.map(f64::from)),
        };
        Grid::new(cell, cell.area(), self.grid.points_per_pixel)
    }

    /// Keeps the gids that `layer` uses from being given to a template's tile set, and warns of those that have no tile.
    fn reserve_gids(&mut self, layer: &LayerDocument) {
        let mut reserve = |tile: Option<Tile>| {
            if let Some(Tile { gid, .. }) = tile {
                self.next_free_gid = self.next_free_gid.max(gid + 1);
                self.warn_if_missing(gid);
            }
        };
        match &layer.content {
            LayerContent::Tiles(cells) => {
                cells.for_each_in(&CellArea::ALL, |_, raw_gid| reserve(Tile::from_raw_gid(raw_gid)));
            }
            LayerContent::Objects { objects, .. } => {
                for object in objects.iter().filter(|object| object.template_tile.is_none()) {
                    reserve(object.tile());
                }
            }
            LayerContent::Image { .. } => {}
        }
    }

    fn warn_if_missing(&self, gid: u32) {
        if tile_set_of(&self.tile_sets, gid).is_none_or(|set| set.picture_of(gid).is_none()) {
            self.context.warn("missing tile", || format!("tiles that no tile set has are not drawn, such as {gid}"));
        }
    }

    fn load_layer(&mut self, layer: LayerDocument) -> Result<LoadedLayer> {
        let LayerDocument { info, style, content } = layer;
        let content = match content {
            LayerContent::Tiles(cells) => LoadedContent::Tiles(cells),
            LayerContent::Image { image, repeats } => {
                LoadedContent::Image(self.load_layer_image(image, repeats, &info)?)
            }
            LayerContent::Objects { objects, sorts_by_y } => {
                let mut draw_order: Vec<usize> = (0..objects.len()).collect();
                if sorts_by_y {
                    draw_order.sort_by(|&a, &b| objects[a].position.y.total_cmp(&objects[b].position.y));
                }
                let offset = self.grid.to_point_offset(style.offset);
                let objects = objects.into_iter().map(|object| self.load_object(object, offset));
                let group = ObjectGroup {
                    name: info.name.clone(),
                    properties: info.properties.clone(),
                    info: LayerInfo::clone(&info),
                    objects: objects.collect::<Result<_>>()?,
                };
                self.object_groups.push(group);
                LoadedContent::Objects { group: self.object_groups.len() - 1, draw_order }
            }
        };
        Ok(LoadedLayer { info, style, content })
    }

    /// A map is usable without an image layer, so an image that cannot be loaded is only a warning.
    fn load_layer_image(
        &self,
        image: Option<ImageDocument>,
        repeats: [bool; 2],
        layer: &LayerInfo,
    ) -> Result<LayerImage> {
        let name = image.as_ref().map(ImageDocument::name).unwrap_or_default();
        let texture = match image.map(|image| self.textures.load(&image, repeats, self.path)).transpose() {
            Ok(texture) => texture,
            Err(error) if error.kind() == ErrorKind::LimitExceeded => return Err(error),
            Err(error) => {
                let topic = format!("picture {name}");
                self.context.warn(&topic, || format!("the image layer {:?} is not drawn: {error}", layer.name));
                None
            }
        };
        Ok(LayerImage { name, texture, repeats })
    }

    fn load_object(&self, mut object: ObjectDocument, layer_offset: Vec2) -> Result<MapObject> {
        if let Some(TemplateTile { tile_set, local_tile }) = object.template_tile {
            let gid = self.first_gids[tile_set].saturating_add(local_tile.gid);
            if gid > GID_MASK {
                return Err(Error::new(ErrorKind::Malformed, "the map has no gids left for a template's tile set"));
            }
            self.warn_if_missing(gid);
            object.shape = Some(ShapeDocument::Tile(Tile { gid, ..local_tile }));
        }
        // A tile object gets a copy of its tile's class and properties.
        if let Some(Tile { gid, .. }) = object.tile()
            && let Some(tile) = tile_set_of(&self.tile_sets, gid).and_then(|set| set.tiles.get(&gid))
        {
            self.context.count_unpacked((tile.class.len() + tile.properties.byte_count()) as u64)?;
        }
        Ok(place_object(object, &self.grid, layer_offset, &self.tile_sets))
    }
}

/// The cells of a map. An infinite map is as large as the chunks that hold its tiles, or one cell if it has none.
fn map_area(header: &MapHeader, layers: &[LayerDocument]) -> CellArea {
    if !header.is_infinite {
        return header.grid.area();
    }
    let layer_bounds = layers.iter().filter_map(|layer| match &layer.content {
        LayerContent::Tiles(cells) => cells.bounds(),
        _ => None,
    });
    layer_bounds.reduce(CellArea::union).unwrap_or(CellArea::new(Cell { row: 0, column: 0 }, 1, 1))
}
