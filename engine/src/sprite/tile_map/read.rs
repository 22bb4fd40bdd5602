//! The first step of loading a map: reads it with its external tile sets and templates, into plain data.
//!
//! Nothing here may need a device. Images stay file names or encoded bytes until `load` makes textures of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::parse::{
    LayerContent, LayerDocument, MapDocument, MapHeader, ObjectDocument, ParseContext, Parser, TemplateTile,
    TileSetDocument, TileSetSource,
};
use super::tile::Tile;
use crate::base::{Error, ErrorKind, Result};
use crate::io::{FileSystem, Location};
use crate::sprite::assert_send;

/// A map with all the tile sets that it uses, and with templates applied to its objects. It holds no handles.
pub(super) struct MapData {
    pub(super) path: PathBuf,
    pub(super) header: MapHeader,
    /// The tile sets that the map lists, then those that only its templates use.
    pub(super) tile_sets: Vec<TileSetData>,
    /// From back to front.
    pub(super) layers: Vec<LayerDocument>,
    /// The warnings and the use of the limits so far, which loading adds to.
    pub(super) context: ParseContext,
}

const _: () = assert_send::<MapData>();

pub(super) struct TileSetData {
    /// `None` if only templates use the tile set. It then follows the others, whose tile counts depend on their images.
    pub(super) first_gid: Option<u32>,
    /// The file that defines the tile set. Image paths are relative to it.
    pub(super) path: PathBuf,
    pub(super) document: TileSetDocument,
}

impl MapData {
    pub(super) fn read(files: &FileSystem, path: &Path) -> Result<Self> {
        let file = files.read(path)?;
        let context = ParseContext::new(files.limits());
        let document = Parser::new(&file, &context).map()?;
        let reader = MapReader {
            files,
            context,
            tile_sets: Vec::new(),
            tile_set_indices: HashMap::new(),
            templates: HashMap::new(),
        };
        reader.resolve(document, file.path()).map_err(|error| error.in_file(file.path()))
    }
}

/// Follows a map's references to other files.
struct MapReader<'a> {
    files: &'a FileSystem,
    context: ParseContext,
    tile_sets: Vec<TileSetData>,
    /// The index in `tile_sets` of each external tile set, by its file's identity.
    tile_set_indices: HashMap<PathBuf, usize>,
    templates: HashMap<TemplateKey, Rc<Template>>,
}

/// A template's name is relative, so it identifies a file only together with the file that uses it.
#[derive(PartialEq, Eq, Hash)]
struct TemplateKey {
    referrer: PathBuf,
    name: String,
}

struct Template {
    object: ObjectDocument,
    /// The tile set of a tile object's template.
    tile_set: Option<TemplateTileSet>,
    file_bytes: usize,
}

struct TemplateTileSet {
    location: Location,
    /// The tile set's first gid inside the template. The map may give it another.
    first_gid: u32,
}

impl MapReader<'_> {
    fn resolve(mut self, document: MapDocument, path: &Path) -> Result<MapData> {
        let MapDocument { header, tile_sets, mut layers } = document;
        for entry in tile_sets {
            let first_gid = Some(entry.first_gid);
            match entry.source {
                TileSetSource::File(name) => {
                    let location = locate_reference(self.files, path, "tile set", &name)?;
                    self.add_external_tile_set(&location, first_gid)?;
                }
                TileSetSource::Embedded(document) => self.add_tile_set(*document, first_gid, path)?,
            }
        }
        for layer in &mut layers {
            if let LayerContent::Objects { objects, .. } = &mut layer.content {
                for object in objects {
                    self.apply_template(object, path)?;
                }
            }
        }
        Ok(MapData { path: path.to_owned(), header, tile_sets: self.tile_sets, layers, context: self.context })
    }

    /// Reads a tile set file, and returns the tile set's index in `tile_sets`.
    fn add_external_tile_set(&mut self, location: &Location, first_gid: Option<u32>) -> Result<usize> {
        let file = location.read(&self.context.limits)?;
        self.context.count_unpacked(file.bytes().len() as u64)?;
        let document = Parser::new(&file, &self.context).tile_set_file()?;
        let index = self.tile_sets.len();
        self.tile_set_indices.insert(location.identity(), index);
        self.add_tile_set(document, first_gid, file.path())?;
        Ok(index)
    }

    fn add_tile_set(&mut self, mut document: TileSetDocument, first_gid: Option<u32>, path: &Path) -> Result<()> {
        for shape in document.tiles.values_mut().flat_map(|tile| &mut tile.collision_shapes) {
            if let Some(template) = self.template_of(shape, path)? {
                shape.inherit(&template.object);
            }
        }
        self.tile_sets.push(TileSetData { first_gid, path: path.to_owned(), document });
        Ok(())
    }

    /// Fills in what `object` inherits from its template. If that is a tile, the tile's tile set is read too.
    fn apply_template(&mut self, object: &mut ObjectDocument, referrer: &Path) -> Result<()> {
        let Some(template) = self.template_of(object, referrer)? else { return Ok(()) };
        if object.shape.is_none()
            && let Some(tile) = template.object.tile()
            && let Some(TemplateTileSet { location, first_gid }) = &template.tile_set
        {
            let tile_set = match self.tile_set_indices.get(&location.identity()) {
                Some(&index) => index,
                None => self.add_external_tile_set(location, None)?,
            };
            let local_tile = Tile { gid: tile.gid.saturating_sub(*first_gid), ..tile };
            object.template_tile = Some(TemplateTile { tile_set, local_tile });
        }
        object.inherit(&template.object);
        Ok(())
    }

    /// The template of `object`, read on first use. Each use copies from it, so each counts its file against the limit.
    fn template_of(&mut self, object: &ObjectDocument, referrer: &Path) -> Result<Option<Rc<Template>>> {
        let Some(name) = &object.template else { return Ok(None) };
        let key = TemplateKey { referrer: referrer.to_owned(), name: name.clone() };
        let template = match self.templates.get(&key) {
            Some(template) => Rc::clone(template),
            None => {
                let template = Rc::new(self.read_template(referrer, name)?);
                self.templates.insert(key, Rc::clone(&template));
                template
            }
        };
        self.context.count_unpacked(template.file_bytes as u64)?;
        Ok(Some(template))
    }

    fn read_template(&self, referrer: &Path, name: &str) -> Result<Template> {
        let file = locate_reference(self.files, referrer, "template", name)?.read(&self.context.limits)?;
        let document = Parser::new(&file, &self.context).template()?;
        let tile_set = match document.tile_set {
            Some(reference) => Some(TemplateTileSet {
                location: locate_reference(self.files, file.path(), "tile set", &reference.source)?,
                first_gid: reference.first_gid,
            }),
            None => None,
        };
        Ok(Template { object: document.object, tile_set, file_bytes: file.bytes().len() })
    }
}

/// Finds the file `name`, relative to the file `referrer`. `role` says in the error what the file was needed as.
pub(super) fn locate_reference(files: &FileSystem, referrer: &Path, role: &str, name: &str) -> Result<Location> {
    files.locate_beside(referrer, name.as_ref()).map_err(|error| {
        let cause = format!("its {role} {name:?} cannot be found: {}", error.cause());
        Error::new(ErrorKind::NotFound, cause).in_file(referrer)
    })
}
