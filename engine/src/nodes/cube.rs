//! The cube node kind.

use super::shape_cache::{ShapeKey, shared_mesh};
use crate::base::{Handle, check_finite};
use crate::mesh::Mesh;
use crate::scene::{ISceneNode, Node, SceneManager, SceneNode, forward_to_root};

/// A handle to a [`Cube`].
pub type CubeNode = Node<Cube>;

/// The node kind that shows [`Mesh::cube`]. Cubes of one size share a mesh.
#[derive(Clone, Debug)]
pub struct Cube(Handle<Mesh>);

impl Cube {
    fn new(scene: Option<&SceneManager>, size: f32) -> Self {
        Self(shared_mesh(scene, ShapeKey::Cube { size: size.to_bits() }, || Mesh::cube(size)))
    }
}

impl ISceneNode for Cube {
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
    /// Adds a white, lit cube whose edges are `size` long.
    #[doc(alias = "addCubeSceneNode")]
    pub fn add_cube(&self, size: f32) -> CubeNode {
        self.add_node(Cube::new(self.scene_manager().as_deref(), size))
    }
}

forward_to_root!(add_cube(size: f32) -> CubeNode);

impl CubeNode {
    /// The length of the cube's edges, before scaling.
    pub fn size(&self) -> f32 {
        self.bounds().size().x
    }

    /// Gives the node a mesh of another size. To animate the size, scale the node instead.
    pub fn set_size(&self, size: f32) {
        if check_finite("CubeNode::set_size", &size) {
            self.set(|cube| *cube = Cube::new(self.scene_manager().as_deref(), size));
        }
    }
}
