//! The factories that turn a file's type names into nodes and animators, and what they are given to work with.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::kept::UnknownAnimator;
use super::{Attributes, animators, nodes, shapes};
use crate::base::{ErrorKind, Handle, Result};
use crate::mesh::Mesh;
use crate::nodes::HeightMap;
use crate::scene::{Animator, SceneManager, SceneNode};
use crate::video::Texture;

type Factory<T> = Rc<dyn Fn(&LoadContext<'_>, &Attributes) -> Result<T>>;

/// The users' factories for `T`, by type name in lower case.
struct Factories<T>(RefCell<HashMap<String, Factory<T>>>);

impl<T> Default for Factories<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl SceneManager {
    /// Has `<node type="…">` of this type made by `create`, in all scenes of this device, in place of any earlier
    /// factory. It should add one node to the context's scene, and read only the attributes of its own kind: the
    /// name, id, transform, visibility, materials, animators and children are seen to afterwards.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let device = Device::builder().driver(DriverType::Null).build()?;
    /// # let scene = device.scene_manager();
    /// scene.add_node_factory("pillar", |context, attributes| {
    ///     let mesh = Mesh::cylinder(1.0, attributes.get_or("Height", 10.0)?, 24);
    ///     Ok(context.scene().add_mesh(&mesh).into())
    /// });
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    #[doc(alias = "registerSceneNodeFactory", alias = "ISceneNodeFactory")]
    pub fn add_node_factory(
        &self,
        type_name: &str,
        create: impl Fn(&LoadContext<'_>, &Attributes) -> Result<SceneNode> + 'static,
    ) {
        self.add_factory(type_name, Rc::new(create));
    }

    /// Has animators whose `Type` is this made by `create`, in all scenes of this device, in place of any earlier factory.
    #[doc(alias = "registerSceneNodeAnimatorFactory", alias = "ISceneNodeAnimatorFactory")]
    pub fn add_animator_factory(
        &self,
        type_name: &str,
        create: impl Fn(&LoadContext<'_>, &Attributes) -> Result<Animator> + 'static,
    ) {
        self.add_factory(type_name, Rc::new(create));
    }

    fn add_factory<T: 'static>(&self, type_name: &str, create: Factory<T>) {
        let _replaced =
            self.services.extension::<Factories<T>>().0.borrow_mut().insert(type_name.to_lowercase(), create);
    }
}

/// The loading of one scene file, as a factory sees it.
#[derive(Debug)]
pub struct LoadContext<'a> {
    scene: &'a SceneManager,
    file: &'a Path,
    /// By the path as the file spells it, so that a missing one is looked for once and has one placeholder.
    textures: RefCell<HashMap<String, Handle<Texture>>>,
    meshes: RefCell<HashMap<String, Handle<Mesh>>>,
    described_meshes: RefCell<HashMap<String, Handle<Mesh>>>,
    height_maps: RefCell<HashMap<String, Handle<HeightMap>>>,
    warnings: RefCell<HashSet<String>>,
    /// The shapes so far, by their numbers. Equal ones share a mesh.
    shapes: RefCell<HashSet<[u32; 3]>>,
    /// By address. `meshes` and `described_meshes` keep them alive.
    copied_meshes: RefCell<HashSet<*const Mesh>>,
    generated_triangles: Cell<u64>,
}

impl<'a> LoadContext<'a> {
    pub(super) fn new(scene: &'a SceneManager, file: &'a Path) -> Self {
        let (textures, meshes, described_meshes, height_maps, warnings, shapes, copied_meshes, generated_triangles) =
            Default::default();
        Self {
            scene,
            file,
            textures,
            meshes,
            described_meshes,
            height_maps,
            warnings,
            shapes,
            copied_meshes,
            generated_triangles,
        }
    }

    /// The scene that is being added to.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }

    /// The scene file.
    pub fn file(&self) -> &Path {
        self.file
    }

    /// A texture that the file names, or else the one that was added to the driver under that name. If it cannot be
    /// loaded: a warning, and a white one.
    ///
    /// # Errors
    /// The device is closed.
    pub fn texture(&self, path: &str) -> Result<Handle<Texture>> {
        let (files, driver) = (&self.scene.services.files, &self.scene.services.driver);
        remembered(&self.textures, path, || {
            let added = driver.texture_cache().get(path.as_ref());
            let added = added.filter(|_| files.locate_beside(self.file, path.as_ref()).is_err());
            added.map_or_else(|| driver.texture_beside(self.file, path), Ok)
        })
    }

    /// A mesh that the file names. If it is missing or of an unknown format: a warning, and an empty one.
    ///
    /// # Errors
    /// The mesh's file is there but damaged or unreadable, or the device is closed.
    pub fn mesh(&self, path: &str) -> Result<Handle<Mesh>> {
        remembered(&self.meshes, path, || {
            let location = self.scene.services.files.locate_beside(self.file, path.as_ref());
            let file = location.as_ref().map_or(path.into(), |location| location.path.clone());
            match location.and_then(|location| self.scene.mesh_at(&location)) {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
                    self.warn(format!("a mesh is left out: {error}"));
                    Ok(Mesh::in_place_of(&file))
                }
                loaded => loaded,
            }
        })
    }

    /// If it is missing: a warning, and an empty one.
    pub(super) fn height_map(&self, path: &str) -> Result<Handle<HeightMap>> {
        let files = &self.scene.services.files;
        remembered(&self.height_maps, path, || match files.read_beside(self.file, path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.warn(format!("a terrain is left empty: {error}"));
                Ok(HeightMap::empty(Some(self.file.with_file_name(path.replace('\\', "/")))))
            }
            file => HeightMap::decode(&file?, files),
        })
    }

    /// The file that `Mesh` names, or the generated shape that is described in its place, or else an empty mesh.
    pub(super) fn mesh_of(&self, attributes: &Attributes) -> Result<Handle<Mesh>> {
        match (attributes.text("Mesh").filter(|path| !path.is_empty()), attributes.text(shapes::ATTRIBUTE)) {
            (Some(path), _) => self.mesh(path),
            (None, Some(shape)) => remembered(&self.described_meshes, shape, || shapes::create(self, shape)),
            (None, None) => Ok(Mesh::new([])),
        }
    }

    /// The same, for a node that makes its own copy of the triangles. The first copy is free.
    pub(super) fn mesh_to_copy(&self, attributes: &Attributes) -> Result<Handle<Mesh>> {
        let mesh = self.mesh_of(attributes)?;
        let is_first = self.copied_meshes.borrow_mut().insert(&raw const *mesh);
        self.admit_triangles(if is_first { 0 } else { mesh.triangle_count() as u64 }).map(|()| mesh)
    }

    /// With whether the engine itself made it.
    pub(super) fn create_node(&self, type_name: &str, attributes: &Attributes) -> Result<(SceneNode, bool)> {
        let node = self.create(type_name, attributes, nodes::create)?;
        Ok(node.unwrap_or_else(|| {
            self.warn(format!("nodes of type {type_name:?} are kept, but not drawn"));
            (self.scene.add_empty(), false)
        }))
    }

    /// With whether the engine itself made it.
    pub(super) fn create_animator(&self, attributes: &Attributes) -> Result<(Animator, bool)> {
        let type_name = attributes.text("Type").unwrap_or_default();
        let animator = self.create(type_name, attributes, animators::create)?;
        Ok(animator.unwrap_or_else(|| {
            self.warn(format!("animators of type {type_name:?} are kept, but do nothing"));
            (UnknownAnimator.into(), false)
        }))
    }

    /// Refuses a shape with which the whole file would pass the limit.
    pub(super) fn admit_shape(&self, numbers: [u32; 3], triangles: u64) -> Result<()> {
        let is_new = self.shapes.borrow_mut().insert(numbers);
        self.admit_triangles(if is_new { triangles } else { 0 })
    }

    /// The same for a shape that shares its mesh with no other.
    pub(super) fn admit_triangles(&self, triangles: u64) -> Result<()> {
        self.generated_triangles.set(self.generated_triangles.get().saturating_add(triangles));
        self.scene.services.files.limits().check_generated_triangles(self.generated_triangles.get())
    }

    /// Says each thing once.
    pub(super) fn warn(&self, message: String) {
        if self.warnings.borrow_mut().insert(message.clone()) {
            log::warn!("{}: {message}", self.file.display());
        }
    }

    fn create<T: 'static>(
        &self,
        type_name: &str,
        attributes: &Attributes,
        built_in: fn(&Self, &str, &Attributes) -> Result<Option<T>>,
    ) -> Result<Option<(T, bool)>> {
        let type_name = type_name.to_lowercase();
        let factory = self.scene.services.extension::<Factories<T>>().0.borrow().get(&type_name).cloned();
        Ok(match factory {
            Some(create) => Some((create(self, attributes)?, false)),
            None => built_in(self, &type_name, attributes)?.map(|made| (made, true)),
        })
    }
}

fn remembered<T>(
    memory: &RefCell<HashMap<String, Handle<T>>>,
    path: &str,
    load: impl FnOnce() -> Result<Handle<T>>,
) -> Result<Handle<T>> {
    let known = memory.borrow().get(path).cloned();
    known.map_or_else(|| load().inspect(|object| _ = memory.borrow_mut().insert(path.to_owned(), object.grab())), Ok)
}
