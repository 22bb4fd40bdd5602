//! Assets that have no file of their own, in the `<storedAssets>` of a scene file.
//!
//! Each `<asset>` is a set of attributes with an `AssetName` and an `AssetType`. Other attributes refer to it by that
//! name, where they would otherwise hold a path. The name is a hash of the content, so equal assets are stored once,
//! and a name means the same in every file. References go only in the order mesh, material, shader, texture, so no file
//! can make loading recurse for ever.

mod binary;
mod environment;
mod height_map;
mod mesh;
mod model_mesh;
mod rig;
mod shader;
mod texture;

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

pub(crate) use environment::{load_environment, save_environment};
pub(crate) use height_map::{load_height_map, save_height_map};
pub(crate) use mesh::{load_mesh, load_mesh_materials, save_mesh, save_mesh_materials};
pub(crate) use shader::{load_shader, save_shader};
pub(crate) use texture::{load_texture, save_texture, save_texture_file};

use super::memo::Memo;
use super::save_context::SaveContext;
use crate::base::{Error, ErrorKind, Handle, Place, Result};
use crate::irr::format::attributes::Attributes;
use crate::irr::format::values::{Enum, ToAttribute};
use crate::irr::metadata::SaveMetadata;
use crate::mesh::Mesh;
use crate::video::{Alpha, Geometry, Material, Shader};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AssetType {
    Environment,
    Geometry,
    HeightMap,
    Material,
    Mesh,
    Shader,
    Texture,
}

impl AssetType {
    /// The value of the attribute `AssetType`.
    fn name(self) -> &'static str {
        match self {
            Self::Environment => "environment",
            Self::Geometry => "geometry",
            Self::HeightMap => "heightMap",
            Self::Material => "material",
            Self::Mesh => "mesh",
            Self::Shader => "shader",
            Self::Texture => "texture",
        }
    }
}

/// The stored assets of a file that is being loaded. Each is decoded when it is first asked for.
#[derive(Debug, Default)]
pub(crate) struct LoadedAssets {
    by_name: HashMap<String, Rc<Attributes>>,
    geometries: Memo<Handle<Geometry>>,
    materials: Memo<Material>,
    /// A mesh, which is held because its address is in the key, and its copy with stored materials.
    repainted_meshes: Memo<[Handle<Mesh>; 2]>,
    shaders: Memo<Handle<Shader>>,
}

impl LoadedAssets {
    pub(crate) fn new(assets: Vec<Attributes>) -> Self {
        let referenced = assets.into_iter().filter_map(|asset| Some((asset.text(NAME)?.to_owned(), Rc::new(asset))));
        Self { by_name: referenced.filter(|(name, _)| !name.is_empty()).collect(), ..Self::default() }
    }

    pub(crate) fn find(&self, name: &str, asset_type: AssetType) -> Option<&Attributes> {
        self.by_name.get(name).map(|asset| &**asset).filter(|asset| asset.text(TYPE) == Some(asset_type.name()))
    }

    /// Like `find`, but a missing asset is an error. This is for the types that have no files and no placeholders.
    fn require(&self, name: &str, asset_type: AssetType) -> Result<&Attributes> {
        let cause = || format!("the file stores no {} called \"{name:.60}\"", asset_type.name());
        self.find(name, asset_type).ok_or_else(|| Error::new(ErrorKind::Malformed, cause()))
    }

    /// The assets that `attributes` refer to, directly or through other assets.
    pub(crate) fn referenced_by<'a>(&'a self, attributes: impl Iterator<Item = &'a Attributes>) -> Vec<Rc<Attributes>> {
        if self.by_name.is_empty() {
            return Vec::new();
        }
        let mut stack: Vec<&Attributes> = attributes.collect();
        let mut seen = HashSet::new();
        let mut referenced = Vec::new();
        while let Some(attributes) = stack.pop() {
            for entry in attributes.entries.iter().filter(|entry| entry.name.as_ref() != DATA) {
                if let Some(asset) = self.by_name.get(&*entry.text)
                    && seen.insert(&*entry.text)
                {
                    stack.push(asset);
                    referenced.push(Rc::clone(asset));
                }
            }
        }
        referenced
    }
}

/// The two attributes that every asset starts with. They are not `Name` and `Type`, because a material has a `Type` of
/// its own.
const NAME: &str = "AssetName";
const TYPE: &str = "AssetType";

/// The attribute that holds an asset's bytes.
const DATA: &str = "Data";

/// The stored assets of a file that is being saved.
#[derive(Debug, Default)]
pub(crate) struct SavedAssets {
    by_name: RefCell<BTreeMap<String, Attributes>>,
    /// The objects that have been stored, by address.
    objects: RefCell<HashMap<usize, SavedObject>>,
    /// For each texture path, the alpha mode of the first texture that was saved with it.
    alphas: RefCell<HashMap<String, Alpha>>,
    /// The stored assets of loaded files that preserved attributes still refer to, by name.
    carried_over: RefCell<BTreeMap<String, Attributes>>,
    /// The addresses of the assets in `carried_over`. The nodes' metadata keeps them alive.
    carried_addresses: RefCell<HashSet<*const Attributes>>,
}

#[derive(Debug)]
struct SavedObject {
    name: String,
    /// Keeps the object alive, so that no other object gets its address.
    _handle: Box<dyn Any>,
}

/// Whether objects that have the same content may load as one.
#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    Merge,
    /// For mutable objects, such as shaders, which must stay distinct.
    KeepApart,
}

/// What [`SavedAssets::add`] did.
struct Added {
    name: String,
    /// False if an equal asset was there already.
    is_new: bool,
}

impl SavedAssets {
    pub(crate) fn has<T>(&self, object: &Handle<T>) -> bool {
        self.objects.borrow().contains_key(&address_of(object))
    }

    /// The asset name of `object`. `store` is called only the first time.
    fn name_of<T: 'static>(&self, object: &Handle<T>, store: impl FnOnce() -> Result<String>) -> Result<String> {
        if let Some(saved) = self.objects.borrow().get(&address_of(object)) {
            return Ok(saved.name.clone());
        }
        let name = store()?;
        let saved = SavedObject { name: name.clone(), _handle: Box::new(object.grab()) };
        self.objects.borrow_mut().insert(address_of(object), saved);
        Ok(name)
    }

    /// Adds an asset, under a name made from the CRC-32 of its content. A name that is taken gets a numeric suffix.
    fn add(&self, asset_type: AssetType, sharing: Sharing, content: Attributes) -> Added {
        let mut checksum = flate2::Crc::new();
        for entry in &content.entries {
            checksum.update(entry.text.as_bytes());
        }
        let stem = format!("ml:{}-{:08x}", asset_type.name(), checksum.sum());
        let mut by_name = self.by_name.borrow_mut();
        let mut name = stem.clone();
        for number in 2.. {
            let Some(other) = by_name.get(&name) else { break };
            if sharing == Sharing::Merge && other.texts().skip(2).eq(content.texts()) {
                return Added { name, is_new: false };
            }
            name = format!("{stem}-{number}");
        }
        by_name.insert(name.clone(), with_header(name.as_str(), asset_type, content));
        Added { name, is_new: true }
    }

    /// Writes `asset` into the new file too. It comes from the file that `metadata` was loaded from.
    pub(crate) fn carry_over(&self, context: &SaveContext<'_>, metadata: &SaveMetadata, asset: &Rc<Attributes>) {
        if self.carried_addresses.borrow_mut().insert(Rc::as_ptr(asset)) {
            let mut rebased = Attributes::new();
            rebased.entries = asset.entries.iter().map(|entry| context.rebase_entry(metadata, entry)).collect();
            let name = rebased.text(NAME).unwrap_or_default().to_owned();
            self.carried_over.borrow_mut().insert(name, rebased);
        }
    }

    /// Takes all the assets to write, sorted by name.
    pub(crate) fn finish(&self) -> Vec<Attributes> {
        let mut all = self.carried_over.take();
        all.retain(|name, _| !self.alphas.borrow().contains_key(name));
        all.append(&mut self.by_name.take());
        all.into_values().collect()
    }
}

fn with_header(name: impl ToAttribute, asset_type: AssetType, content: Attributes) -> Attributes {
    let mut asset = Attributes::new();
    asset.set(NAME, name);
    asset.set(TYPE, Enum(asset_type.name()));
    asset.entries.extend(content.entries);
    asset
}

fn address_of<T>(object: &Handle<T>) -> usize {
    (&raw const **object).addr()
}

/// Runs `load`, and gives any error the name and the line of `asset`.
fn in_asset<T>(asset: &Attributes, load: impl FnOnce() -> Result<T>) -> Result<T> {
    load().map_err(|error| {
        let kind = if error.kind() == ErrorKind::InvalidCall { ErrorKind::Malformed } else { error.kind() };
        let name = asset.text(NAME).unwrap_or_default();
        Error::new(kind, format!("the stored asset \"{name:.60}\" cannot be loaded: {}", error.cause()))
            .at(Place::Line(asset.line))
    })
}
