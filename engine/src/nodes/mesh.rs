//! The node kind that shows any static mesh.

use crate::base::{Error, ErrorKind, Handle, Result};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::Vertex;

/// A handle to a [`MeshInstance`].
#[doc(alias = "IMeshSceneNode")]
pub type MeshNode = Node<MeshInstance>;

/// The node kind that shows a mesh, and is one of the mesh's owners. Nodes that share a mesh and materials are drawn in
/// one batch.
#[derive(Clone, Debug)]
pub struct MeshInstance(Handle<Mesh>);

impl ISceneNode for MeshInstance {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.0)
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a node that grabs `mesh` and shows it in the mesh's own materials.
    #[doc(alias = "addMeshSceneNode")]
    pub fn add_mesh(&self, mesh: &Handle<Mesh>) -> MeshNode {
        self.add_node(MeshInstance(mesh.grab()))
    }
}

forward_to_root!(add_mesh(mesh: &Handle<Mesh>) -> MeshNode);

impl MeshNode {
    /// The mesh that the node shows.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |instance| Some(instance.0.grab())).unwrap_or_else(|| Mesh::new([]))
    }

    /// Lets `edit` change the vertices of one mesh buffer, for this node alone. This is cheap enough to do in every
    /// frame.
    ///
    /// # Errors
    /// There is no such buffer, or a position is no longer finite. Nothing has then changed.
    #[doc(alias = "setDirty")]
    pub fn edit_vertices(&self, buffer: usize, edit: impl FnOnce(&mut [Vertex])) -> Result<()> {
        let mut buffers = self.mesh().buffers().to_vec();
        let edited = buffers
            .get_mut(buffer)
            .ok_or_else(|| Error::new(ErrorKind::InvalidCall, format!("there is no mesh buffer {buffer}")))?;
        let mut vertices = edited.geometry().vertices().to_vec();
        edit(&mut vertices);
        *edited = MeshBuffer::new(&edited.geometry().with_vertices(vertices)?, edited.material().clone());
        self.with_mut(|instance| instance.0 = Mesh::new(buffers))
    }

    /// Shows another mesh, in that mesh's materials.
    pub fn set_mesh(&self, mesh: &Handle<Mesh>) {
        self.set(|instance| instance.0 = mesh.grab());
        self.reset_materials();
    }
}
