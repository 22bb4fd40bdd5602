//! The node kind that shows simpler meshes with distance.

use std::rc::Rc;

use cgmath::MetricSpace;

use crate::base::{Aabb, Handle, IntoVec3};
use crate::mesh::Mesh;
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, forward_to_root};

/// A handle to a [`LodMesh`].
#[doc(alias = "LOD", alias = "LODGroup")]
pub type LodMeshNode = Node<LodMesh>;

/// The node kind that shows one of several meshes, by its distance from the camera. Shadows show the same one.
///
/// Rays and bodies always meet the nearest level's mesh. Each level has its own materials. The node starts with the
/// nearest level's, and one that is changed on the node replaces that of the same mesh buffer in every level.
#[derive(Clone, Debug)]
pub struct LodMesh {
    /// From near to far.
    levels: Rc<[LodLevel]>,
    bounds: Aabb,
}

/// One level of detail of a [`LodMesh`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LodLevel {
    /// The mesh that this level shows.
    pub mesh: Handle<Mesh>,
    /// The distance, in world units, from which the next level is shown instead, or nothing after the last.
    pub max_distance: f32,
}

impl LodLevel {
    /// A level that shows `mesh` up to `max_distance`, which may be infinite.
    pub fn new(mesh: &Handle<Mesh>, max_distance: f32) -> Self {
        Self { mesh: mesh.grab(), max_distance }
    }
}

impl LodMesh {
    fn level_seen_from(&self, node: &SceneNode, eye: impl IntoVec3) -> Option<usize> {
        let center = (node.absolute_transform() * self.bounds.center().extend(1.0)).truncate();
        let distance = center.distance(eye.into_vec3());
        self.levels.iter().position(|level| distance < level.max_distance)
    }
}

impl ISceneNode for LodMesh {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        self.levels.first().map(|level| &level.mesh)
    }

    fn renders_itself(&self) -> bool {
        true
    }

    fn bounds(&self) -> Option<Aabb> {
        Some(self.bounds)
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let Some(level) = self.level_seen_from(node, context.camera_view().eye()) else { return };
        let nearest_buffers = self.levels[0].mesh.buffers();
        for (index, buffer) in self.levels[level].mesh.buffers().iter().enumerate() {
            let of_node = node.material_at(index);
            let is_set_on_node = nearest_buffers.get(index).is_some_and(|nearest| *nearest.material() != of_node);
            context.draw(buffer.geometry(), if is_set_on_node { &of_node } else { buffer.material() });
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a node that grabs the meshes of `levels`, and shows each up to its distance. The distance is from the camera to
    /// the centre of the node's bounds. The levels may be in any order, and a distance that is NaN counts as 0.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let device = Device::builder().driver(DriverType::Null).build()?;
    /// # let scene = device.scene_manager();
    /// let (fine, coarse) = (Mesh::sphere(1.0, 32, 16), Mesh::sphere(1.0, 8, 4));
    /// let rock = scene.add_lod_mesh(&[LodLevel::new(&fine, 20.0), LodLevel::new(&coarse, 200.0)]);
    /// assert_eq!(rock.level_seen_from([0.0, 0.0, 50.0]), Some(1));
    /// assert_eq!(rock.level_seen_from([0.0, 0.0, 500.0]), None);
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    pub fn add_lod_mesh(&self, levels: &[LodLevel]) -> LodMeshNode {
        let mut levels: Vec<_> =
            levels.iter().map(|level| LodLevel::new(&level.mesh, level.max_distance.max(0.0))).collect();
        levels.sort_by(|a, b| a.max_distance.total_cmp(&b.max_distance));
        let bounds = levels.iter().map(|level| level.mesh.bounds()).reduce(Aabb::union).unwrap_or_default();
        self.add_node(LodMesh { levels: levels.into(), bounds })
    }
}

forward_to_root!(add_lod_mesh(levels: &[LodLevel]) -> LodMeshNode);

impl LodMeshNode {
    /// The levels, from near to far.
    pub fn levels(&self) -> Vec<LodLevel> {
        self.get_or(Vec::new(), |lod| lod.levels.to_vec())
    }

    /// Which of the [`levels`](Self::levels) a camera at `eye` sees. `None` beyond the last.
    pub fn level_seen_from(&self, eye: impl IntoVec3) -> Option<usize> {
        self.get_or(None, |lod| lod.level_seen_from(self, eye))
    }
}
