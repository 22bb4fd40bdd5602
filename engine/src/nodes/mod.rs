//! The built-in kinds of node. Each file adds its own `SceneNode::add_*`, and implements the same
//! [`ISceneNode`](crate::scene::ISceneNode) that custom kinds do.

mod animated_mesh;
mod animated_mesh_joints;
mod animated_mesh_node;
mod animated_mesh_posing;
mod billboard;
mod camera;
mod cube;
mod deformed_mesh;
mod environment_sky;
mod light;
mod lod;
mod mesh;
mod mixer;
mod model;
mod octree;
mod particles;
mod pose_job;
mod pose_system;
mod shape_cache;
mod sky;
mod sphere;
mod terrain;
mod volume_light;
mod water;

pub use animated_mesh::{AnimatedMesh, AnimatedMeshNode, JointFollower};
pub(crate) use animated_mesh::{JointOverride, MorphOverride};
pub use billboard::{Billboard, BillboardNode};
pub use camera::CameraNode;
pub use cube::{Cube, CubeNode};
pub(crate) use deformed_mesh::Bone;
pub use deformed_mesh::{DeformedMesh, DeformedMeshNode};
pub use environment_sky::{EnvironmentSky, EnvironmentSkyNode};
pub use light::{Light, LightNode};
pub use lod::{LodLevel, LodMesh, LodMeshNode};
pub use mesh::{MeshInstance, MeshNode};
pub use mixer::{
    BlendSpace, ClipEvent, MixerLayer, Motion, PlayingClip, RootMotion, RootMotionDelta, StateMachine, StateTransition,
};
pub(crate) use mixer::{ClipSource, ConditionTest, RootMotionAnimator, stored as stored_mixer};
pub use model::ModelNode;
pub(crate) use model::{ClipOverride, ModelExtras};
pub use octree::{Octree, OctreeNode};
pub use particles::{
    AttractionAffector, FadeAffector, GravityAffector, IParallelAffector, IParticleAffector, IParticleEmitter,
    Particle, ParticleSpace, ParticleSystem, ParticleSystemNode, RotationAffector, ScaleAffector, ShapeEmitter,
};
pub(crate) use particles::{EmitterShape, Pull};
pub use sky::{DomeShape, SkyBox, SkyBoxNode, SkyDome, SkyDomeNode};
pub use sphere::{Sphere, SphereNode};
pub use terrain::{HeightMap, Terrain, TerrainNode};
pub use volume_light::{LightShaft, VolumeLight, VolumeLightNode};
pub use water::{WaterSurface, WaterSurfaceNode, Waves};
