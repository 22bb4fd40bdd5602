//! A cache that gives all nodes of one shape the same mesh, so that they are drawn in one batch.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::base::{Handle, WeakHandle};
use crate::mesh::Mesh;
use crate::scene::SceneManager;

/// Everything that a shape's mesh depends on. Floats are stored as their bits, so that they can be hashed.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum ShapeKey {
    Cube { size: u32 },
    Sphere { radius: u32, columns: u32, rows: u32 },
    Quad { widths: [u32; 2], colors: [[u8; 4]; 2] },
}

/// A device's shape meshes. The references are weak, so that a mesh is freed with its last node.
#[derive(Default)]
struct ShapeCache(RefCell<FxHashMap<ShapeKey, WeakHandle<Mesh>>>);

/// The cached mesh for `key`, which `build` makes if there is none. A node with no scene gets a mesh to itself.
pub(super) fn shared_mesh(
    scene: Option<&SceneManager>,
    key: ShapeKey,
    build: impl FnOnce() -> Handle<Mesh>,
) -> Handle<Mesh> {
    let Some(scene) = scene else { return build() };
    let cache = scene.services.extension::<ShapeCache>();
    let mut meshes = cache.0.borrow_mut();
    if let Some(mesh) = meshes.get(&key).and_then(WeakHandle::upgrade) {
        return mesh;
    }
    // Dead entries are swept only when the map is full, and it then gets room to double, so the cost is amortised.
    if meshes.len() == meshes.capacity() {
        meshes.retain(|_, mesh| mesh.is_alive());
        let alive = meshes.len();
        meshes.reserve(alive);
    }
    let mesh = build();
    meshes.insert(key, mesh.downgrade());
    mesh
}
