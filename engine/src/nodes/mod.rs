//! The built-in kinds of node. Each file adds its own `SceneNode::add_*`, and uses the same
//! [`ISceneNode`](crate::scene::ISceneNode) that your kinds do.

mod animated_mesh;
mod animated_mesh_node;
mod billboard;
mod camera;
mod cube;
mod light;
mod mesh;
mod octree;
mod particles;
mod playhead;
mod shared;
mod sky;
mod sphere;
mod terrain;
mod volume_light;
mod water;

pub use animated_mesh::{AnimatedMesh, AnimatedMeshNode, JointFollower};
pub use animated_mesh_node::Motion;
pub use billboard::{Billboard, BillboardNode};
pub use camera::CameraNode;
pub use cube::{Cube, CubeNode};
pub use light::{Light, LightNode};
pub use mesh::{MeshInstance, MeshNode};
pub use octree::{Octree, OctreeNode};
pub use particles::{
    AttractionAffector, FadeAffector, GravityAffector, IParticleAffector, IParticleEmitter, Particle, ParticleSpace,
    ParticleSystem, ParticleSystemNode, RotationAffector, ScaleAffector, ShapeEmitter,
};
pub(crate) use particles::{EmitterShape, Pull};
pub use sky::{DomeShape, SkyBox, SkyBoxNode, SkyDome, SkyDomeNode};
pub use sphere::{Sphere, SphereNode};
pub use terrain::{HeightMap, Terrain, TerrainNode};
pub use volume_light::{LightShaft, VolumeLight, VolumeLightNode};
pub use water::{WaterSurface, WaterSurfaceNode, Waves};
