//! One mesh for all the nodes of one shape, so that they are drawn in one batch.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::base::{Handle, WeakHandle};
use crate::mesh::Mesh;
use crate::scene::SceneManager;

/// All that a shape's mesh depends on. Sizes are kept as their bits.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Cube { size: u32 },
    Sphere { radius: u32, columns: u32, rows: u32 },
    Quad { widths: [u32; 2], shades: [[u8; 4]; 2] },
}

/// Weak, so that a mesh goes with its last node.
#[derive(Default)]
struct Shapes(RefCell<FxHashMap<Shape, WeakHandle<Mesh>>>);

pub(super) fn shared_mesh(
    scene: Option<&SceneManager>,
    shape: Shape,
    make: impl FnOnce() -> Handle<Mesh>,
) -> Handle<Mesh> {
    let Some(shapes) = scene.map(|scene| scene.services.extension::<Shapes>()) else { return make() };
    let mut meshes = shapes.0.borrow_mut();
    meshes.get(&shape).and_then(WeakHandle::upgrade).unwrap_or_else(|| {
        if meshes.len() == meshes.capacity() {
            meshes.retain(|_, mesh| mesh.is_alive());
            let alive = meshes.len();
            meshes.reserve(alive);
        }
        let mesh = make();
        meshes.insert(shape, mesh.downgrade());
        mesh
    })
}
