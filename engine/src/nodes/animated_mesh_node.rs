//! Adding an animated mesh node. Its playback controls are in `mixer`.

use super::{AnimatedMesh, AnimatedMeshNode, Motion};
use crate::base::Handle;
use crate::mesh::Mesh;
use crate::scene::{SceneNode, forward_to_root};

impl SceneNode {
    /// Adds a node that grabs `mesh` and loops its first clip.
    #[doc(alias = "addAnimatedMeshSceneNode")]
    pub fn add_animated_mesh(&self, mesh: &Handle<Mesh>) -> AnimatedMeshNode {
        let node = self.add_node(AnimatedMesh::new(mesh));
        _ = node.play(if mesh.clips().is_empty() { Motion::rest() } else { Motion::clip_at(0) });
        node
    }
}

forward_to_root!(add_animated_mesh(mesh: &Handle<Mesh>) -> AnimatedMeshNode);

impl AnimatedMeshNode {
    /// The mesh that the node plays.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |kind| Some(kind.mesh.grab())).unwrap_or_else(|| Mesh::new([]))
    }
}
