//! The built-in kinds of node. Each file adds its own `SceneManager::add_*`, and uses the same
//! [`ISceneNode`](crate::scene::ISceneNode) that your kinds do.

mod animated_mesh;
mod animated_mesh_node;
mod billboard;
mod camera;
mod cube;
mod light;
mod mesh;
mod octree;
mod playhead;
mod shared;
mod sphere;

pub use animated_mesh::{AnimatedMesh, AnimatedMeshNode, JointFollower};
pub use animated_mesh_node::Motion;
pub use billboard::{Billboard, BillboardNode};
pub use camera::CameraNode;
pub use cube::{Cube, CubeNode};
pub use light::{Light, LightNode};
pub use mesh::{MeshInstance, MeshNode};
pub use octree::{Octree, OctreeNode};
pub use sphere::{Sphere, SphereNode};
