//! The sphere node kind.

use super::shape_cache::{ShapeKey, shared_mesh};
use crate::base::{Handle, check_finite};
use crate::mesh::Mesh;
use crate::scene::{ISceneNode, Node, SceneManager, SceneNode, forward_to_root};

/// A handle to a [`Sphere`].
pub type SphereNode = Node<Sphere>;

/// The node kind that shows [`Mesh::sphere`]. Equal spheres share a mesh.
#[derive(Clone, Debug)]
pub struct Sphere {
    mesh: Handle<Mesh>,
    radius: f32,
    pub(crate) columns: u32,
    pub(crate) rows: u32,
}

impl Sphere {
    fn new(scene: Option<&SceneManager>, radius: f32, columns: u32, rows: u32) -> Self {
        let radius = if check_finite("a sphere's radius", &radius) { radius } else { 0.0 };
        let key = ShapeKey::Sphere { radius: radius.to_bits(), columns, rows };
        Self { mesh: shared_mesh(scene, key, || Mesh::sphere(radius, columns, rows)), radius, columns, rows }
    }
}

impl ISceneNode for Sphere {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a white, lit sphere of 48 columns and 24 rows.
    #[doc(alias = "addSphereSceneNode")]
    pub fn add_sphere(&self, radius: f32) -> SphereNode {
        self.add_sphere_with_detail(radius, 48, 24)
    }

    /// Adds a sphere with `columns` segments of longitude and `rows` of latitude. Irrlicht's default is 16 and 16.
    pub fn add_sphere_with_detail(&self, radius: f32, columns: u32, rows: u32) -> SphereNode {
        self.add_node(Sphere::new(self.scene_manager().as_deref(), radius, columns, rows))
    }
}

forward_to_root!(add_sphere(radius: f32) -> SphereNode);
forward_to_root!(add_sphere_with_detail(radius: f32, columns: u32, rows: u32) -> SphereNode);

impl SphereNode {
    /// The sphere's radius, before scaling.
    pub fn radius(&self) -> f32 {
        self.get_or(0.0, |sphere| sphere.radius)
    }

    /// Gives the node a mesh of another radius. To animate the radius, scale the node instead.
    pub fn set_radius(&self, radius: f32) {
        if check_finite("SphereNode::set_radius", &radius) {
            self.set(|sphere| {
                *sphere = Sphere::new(self.scene_manager().as_deref(), radius, sphere.columns, sphere.rows)
            });
        }
    }
}
