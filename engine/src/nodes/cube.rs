//! Cubes.

use super::shared::{Shape, shared_mesh};
use crate::base::{Handle, accept};
use crate::mesh::Mesh;
use crate::scene::{ISceneNode, Node, SceneManager, SceneNode, on_the_scene_too};

/// A handle to a [`Cube`].
pub type CubeNode = Node<Cube>;

/// The node kind that shows [`Mesh::cube`]. Cubes of one size share a mesh.
#[derive(Clone, Debug)]
pub struct Cube(Handle<Mesh>);

impl Cube {
    fn new(scene: Option<&SceneManager>, size: f32) -> Self {
        Self(shared_mesh(scene, Shape::Cube { size: size.to_bits() }, || Mesh::cube(size)))
    }
}

impl ISceneNode for Cube {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.0)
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

on_the_scene_too!(add_cube(size: f32) -> CubeNode);

impl CubeNode {
    /// The length of its edges, before scaling.
    pub fn size(&self) -> f32 {
        self.bounds().size().x
    }

    /// Gives it a mesh of another size. To animate the size, scale the node instead.
    pub fn set_size(&self, size: f32) {
        if accept("CubeNode::set_size", &size) {
            self.set(|cube| *cube = Cube::new(self.scene_manager().as_deref(), size));
        }
    }
}
