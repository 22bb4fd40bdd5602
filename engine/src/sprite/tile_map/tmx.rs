//! Reading TMX maps and TSX tile sets.

use std::cell::{Cell, RefCell};
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use super::model::{Map, Stagger};
use super::{MapObject, MapOrientation, MapProperties, ObjectGroup, ObjectShape, Tile, TileSet};
use crate::base::{Error, ErrorKind, Finite, Handle, Place, Rect, Result, Vec2, vec2};
use crate::io::{Element, File, FileSystem, from_base64, inflate};
use crate::video::Texture;

pub(super) struct LayerData {
    pub(super) name: String,
    pub(super) look: Look,
    pub(super) cells: Vec<u32>,
    pub(super) properties: MapProperties,
}

/// What a layer has of its own and from the groups around it.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) visible: bool,
    pub(super) opacity: f32,
    pub(super) offset: Vec2,
}

/// From the file that names a picture, and that name.
type TextureOf<'a> = &'a dyn Fn(&Path, &str) -> Result<Handle<Texture>>;

pub(super) struct Loader<'a> {
    files: &'a FileSystem,
    texture: TextureOf<'a>,
    points_per_pixel: f32,
    /// By the path as the map spells it: the model object, and the size of its file.
    templates: RefCell<HashMap<String, (Element, usize)>>,
    /// Of the tile sets that are files, by where those really are.
    first_gids: RefCell<HashMap<PathBuf, u32>>,
    /// Of tile sets and templates, each time that one is used.
    referred_bytes: Cell<u64>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(files: &'a FileSystem, texture: TextureOf<'a>, points_per_pixel: f32) -> Self {
        let (templates, first_gids, referred_bytes) = Default::default();
        Self { files, texture, points_per_pixel, templates, first_gids, referred_bytes }
    }

    pub(super) fn load(&self, file: &File) -> Result<(Map, Vec<LayerData>)> {
        self.with_root(file, "map", |root| {
            let (mut map, mut layers) = (self.map(root, file.path())?, Vec::new());
            let look = Look { visible: true, opacity: 1.0, offset: vec2(0.0, 0.0) };
            self.add_layers(root, look, (&mut map, &mut layers), file.path()).map(|()| (map, layers))
        })
    }

    fn with_root<T>(&self, file: &File, name: &str, read: impl FnOnce(&Element) -> Result<T>) -> Result<T> {
        let root = Element::parse(&file.text(), &self.files.limits());
        let read = root.and_then(|root| {
            if root.is(name) { read(&root) } else { Err(root.error(format!("this does not start with <{name}>"))) }
        });
        read.map_err(|error| error.in_file(file.path()))
    }

    /// A few bytes of `referrer` stand for a whole file.
    fn count_referred(&self, bytes: usize, referrer: &Element) -> Result<()> {
        self.referred_bytes.set(self.referred_bytes.get() + bytes as u64);
        let checked = self.files.limits().check_unpacked_bytes(self.referred_bytes.get());
        checked.map_err(|error| error.at(Place::Line(referrer.line)))
    }

    fn map(&self, root: &Element, path: &Path) -> Result<Map> {
        let orientation = match &*root.keyword("orientation") {
            "orthogonal" | "" => MapOrientation::Orthogonal,
            "isometric" => MapOrientation::Isometric,
            "staggered" => MapOrientation::Staggered,
            "hexagonal" => MapOrientation::Hexagonal,
            other => return Err(unsupported(root, &format!("the orientation {other:?} is not read"))),
        };
        if root.number_or("infinite", 0)? != 0 {
            return Err(unsupported(
                root,
                "infinite maps are not read: in Tiled, untick Infinite in the map's properties",
            ));
        }
        let side_length: f32 =
            if orientation == MapOrientation::Hexagonal { root.number_or("hexsidelength", 0.0)? } else { 0.0 };
        let stagger = Stagger {
            axis: usize::from(root.keyword("staggeraxis") != "x"),
            parity: u32::from(root.keyword("staggerindex") != "even"),
            side_length: side_length * self.points_per_pixel,
        };
        let tile_set = |element: &Element| match element.attribute("source") {
            Some(source) => {
                let location = self.files.locate_beside(path, source.as_ref())?;
                let (file, first_gid) = (location.read(&self.files.limits())?, element.number("firstgid")?);
                self.first_gids.borrow_mut().insert(location.identity(), first_gid);
                self.count_referred(file.bytes().len(), element)?;
                self.with_root(&file, "tileset", |root| self.tile_set(root, first_gid, file.path()))
            }
            None => self.tile_set(element, element.number("firstgid")?, path),
        };
        let mut tile_sets = root.all("tileset").map(tile_set).collect::<Result<Vec<_>>>()?;
        tile_sets.sort_by_key(|set| set.first_gid);
        let counts = (root.number("width")?, root.number("height")?);
        if counts.0 == 0 || counts.1 == 0 {
            return Err(root.error("this map has no cells"));
        }
        Ok(Map {
            orientation,
            stagger,
            counts,
            cell_size: tile_size(root)? * self.points_per_pixel,
            points_per_pixel: self.points_per_pixel,
            properties: properties(root),
            tile_sets,
            object_groups: Vec::new(),
        })
    }

    fn tile_set(&self, element: &Element, first_gid: u32, path: &Path) -> Result<TileSet> {
        let image = |owner: &Element| {
            let source = owner.child("image").map(|image| image.string("source"));
            source.map(|source| (self.texture)(path, &source).map(|texture| (source, texture))).transpose()
        };
        let mut set = TileSet {
            name: element.string("name"),
            first_gid,
            tile_size: tile_size(element)?,
            spacing: element.number_or("spacing", 0.0)?,
            margin: element.number_or("margin", 0.0)?,
            image: image(element)?,
            offset: element.child("tileoffset").map_or(Ok(vec2(0.0, 0.0)), |offset| y_up(offset, "x", "y"))?,
            own_images: HashMap::new(),
            properties: HashMap::new(),
            animations: HashMap::new(),
        };
        for tile in element.all("tile") {
            let (gid, mut end_ms) = (first_gid.saturating_add(tile.number("id")?), 0);
            set.properties.insert(gid, properties(tile));
            set.own_images.extend(image(tile)?.map(|image| (gid, image.1)));
            for frame in tile.all("animation").flat_map(|animation| animation.all("frame")) {
                end_ms += u64::from(frame.number::<u32>("duration")?);
                set.animations
                    .entry(gid)
                    .or_default()
                    .push((first_gid.saturating_add(frame.number("tileid")?), end_ms));
            }
        }
        Ok(set)
    }

    /// Groups are flattened. The XML's limit on nesting bounds the recursion.
    fn add_layers(
        &self,
        parent: &Element,
        outer: Look,
        (map, layers): (&mut Map, &mut Vec<LayerData>),
        path: &Path,
    ) -> Result<()> {
        for element in &parent.children {
            let look = Look {
                visible: outer.visible && element.number_or("visible", 1)? != 0,
                opacity: outer.opacity * element.number_or("opacity", 1.0)?,
                offset: outer.offset + y_up(element, "offsetx", "offsety")? * self.points_per_pixel,
            };
            if element.is("group") {
                self.add_layers(element, look, (map, layers), path)?;
            } else if element.is("layer") {
                let count = u64::from(map.counts.0) * u64::from(map.counts.1);
                let all_bytes = count.saturating_mul(4 * (layers.len() as u64 + 1));
                self.files
                    .limits()
                    .check_unpacked_bytes(all_bytes)
                    .map_err(|error| error.at(Place::Line(element.line)))?;
                layers.push(LayerData {
                    name: element.string("name"),
                    look,
                    cells: self.cells(element, count)?,
                    properties: properties(element),
                });
            } else if element.is("objectgroup") {
                let objects = element
                    .all("object")
                    .map(|object| self.object(&self.with_template(object, path)?, map.size().y, look.offset))
                    .collect::<Result<_>>()?;
                map.object_groups.push(ObjectGroup {
                    name: element.string("name"),
                    properties: properties(element),
                    objects,
                });
            } else if element.is("imagelayer") {
                log::warn!("{}: the image layer {:?} is not drawn", path.display(), element.string("name"));
            }
        }
        Ok(())
    }

    fn cells(&self, layer: &Element, count: u64) -> Result<Vec<u32>> {
        let data = layer.child("data").ok_or_else(|| layer.error("this layer has no <data>"))?;
        let cells: Vec<u32> = match (&*data.keyword("encoding"), &*data.keyword("compression")) {
            ("", _) => data.all("tile").map(|tile| tile.number_or("gid", 0)).collect::<Result<_>>()?,
            ("csv", _) => {
                let words = data.text.split(',').map(str::trim).filter(|word| !word.is_empty());
                words
                    .map(|word| word.parse().map_err(|_| data.error(format!("\"{word:.40}\" is not a tile's number"))))
                    .collect::<Result<_>>()?
            }
            ("base64", compression @ ("" | "zlib" | "gzip")) => {
                let bytes = from_base64(&data.text).and_then(|bytes| {
                    if compression.is_empty() { Ok(bytes) } else { inflate(&bytes, &self.files.limits()) }
                });
                bytes
                    .map_err(|error| error.at(Place::Line(data.line)))?
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&cell| u32::from_le_bytes(cell))
                    .collect()
            }
            (encoding, compression) => {
                return Err(unsupported(
                    data,
                    &format!("{encoding} {compression} is not read; CSV, zlib and gzip are"),
                ));
            }
        };
        if cells.len() as u64 == count {
            Ok(cells)
        } else {
            Err(data.error(format!("this layer has {} cells, but the map has {count}", cells.len())))
        }
    }

    /// The object, with all that it leaves to its template.
    fn with_template(&self, object: &Element, path: &Path) -> Result<Element> {
        let mut whole = object.clone();
        let Some(source) = object.attribute("template") else { return Ok(whole) };
        let mut templates = self.templates.borrow_mut();
        let (model, bytes) = match templates.entry(source.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let file = self.files.read_beside(path, source)?;
                new.insert((self.template(&file)?, file.bytes().len()))
            }
        };
        self.count_referred(*bytes, object)?;
        whole.attributes.extend(model.attributes.iter().cloned());
        whole.children.splice(..0, model.children.iter().cloned());
        Ok(whole)
    }

    fn template(&self, file: &File) -> Result<Element> {
        self.with_root(file, "template", |root| {
            let Some(mut model) = root.child("object").cloned() else { return Ok(Element::default()) };
            // A template numbers its tile by its own list of tile sets.
            if let Some(listed) = root.child("tileset") {
                let set_file = self.files.locate_beside(file.path(), listed.string("source").as_ref())?.identity();
                let first_gid = self.first_gids.borrow().get(&set_file).copied();
                let first_gid = first_gid.ok_or_else(|| listed.error("the map does not have this tile set"))?;
                let gid =
                    model.number_or("gid", 0u32)?.wrapping_add(first_gid).wrapping_sub(listed.number("firstgid")?);
                model.attributes.insert(0, ("gid".to_owned(), gid.to_string()));
            }
            Ok(model)
        })
    }

    fn object(&self, element: &Element, map_height: f32, offset: Vec2) -> Result<MapObject> {
        let size = vec2(element.number_or("width", 0.0)?, element.number_or("height", 0.0)?) * self.points_per_pixel;
        let points = |line: &Element| {
            let point = |pair: &str| {
                let (x, y) = pair.split_once(',')?;
                let point = vec2(x.parse().ok()?, 0.0 - y.parse::<f32>().ok()?) * self.points_per_pixel;
                point.is_all_finite().then_some(point)
            };
            line.string("points")
                .split_whitespace()
                .map(point)
                .collect::<Option<_>>()
                .ok_or_else(|| line.error("its points are not pairs of numbers"))
        };
        let shape = match (
            Tile::from_cell(element.number_or("gid", 0)?),
            element.child("polygon"),
            element.child("polyline"),
        ) {
            (Some(tile), ..) => ObjectShape::Tile(tile),
            (_, Some(polygon), _) => ObjectShape::Polygon(points(polygon)?),
            (_, _, Some(polyline)) => ObjectShape::Polyline(points(polyline)?),
            _ if element.child("ellipse").is_some() => ObjectShape::Ellipse,
            _ if element.child("point").is_some() => ObjectShape::Point,
            _ => ObjectShape::Rectangle,
        };
        // A tile is given by its bottom edge, and all else by its top.
        let drop = if matches!(shape, ObjectShape::Tile(_)) { 0.0 } else { size.y };
        Ok(MapObject {
            name: element.string("name"),
            class: element.attribute("type").or(element.attribute("class")).unwrap_or_default().to_owned(),
            rect: Rect::at(
                y_up(element, "x", "y")? * self.points_per_pixel + offset + vec2(0.0, map_height - drop),
                size,
            ),
            angle: 0.0 - element.number_or::<f32>("rotation", 0.0)?,
            shape,
            properties: properties(element),
        })
    }
}

fn tile_size(element: &Element) -> Result<Vec2> {
    let side = |name| element.number::<std::num::NonZeroU32>(name).map(|side| side.get() as f32);
    Ok(vec2(side("tilewidth")?, side("tileheight")?))
}

fn y_up(element: &Element, x: &str, y: &str) -> Result<Vec2> {
    Ok(vec2(element.number_or(x, 0.0)?, 0.0 - element.number_or::<f32>(y, 0.0)?))
}

/// The members of a class are named `outer.inner`. Each repeats the outer name, so no more than its start is kept.
fn properties(owner: &Element) -> MapProperties {
    let mut all = MapProperties::new();
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        let (name, members) = (property.string("name"), properties(property));
        if members.is_empty() {
            all.insert(name, property.attribute("value").unwrap_or(&property.text).to_owned());
        } else {
            all.extend(members.into_iter().map(|(member, value)| (format!("{name:.256}.{member}"), value)));
        }
    }
    all
}

fn unsupported(element: &Element, cause: &str) -> Error {
    Error::new(ErrorKind::Unsupported, cause).at(Place::Line(element.line))
}
