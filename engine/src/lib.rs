//! A 3D scene-graph engine in the Irrlicht style.
//!
//! A [`Device`](device::Device) owns a [`SceneManager`](scene::SceneManager), a [`VideoDriver`](video::VideoDriver)
//! and a [`Timer`](base::Timer). [Nodes](scene::SceneNode) hold [animators](scene::ISceneNodeAnimator), which are
//! called with absolute milliseconds. Everything is shared through counted [handles](base::Handle).
//!
//! ```no_run
//! use marshlight::prelude::*;
//!
//! fn main() -> marshlight::Result<()> {
//!     let device = Device::builder().title("A cube").build()?;
//!     let (driver, scene) = (device.video_driver(), device.scene_manager());
//!     scene.add_cube(10.0).add_animator(Rotation::new([20.0, 45.0, 0.0]));
//!     scene.add_directional_light([1.0, -1.0, 2.0], Color::WHITE);
//!     scene.add_camera([0.0, 0.0, -25.0], [0.0, 0.0, 0.0]);
//!     while device.run() {
//!         driver.begin_scene(Color::BLACK)?;
//!         scene.draw_all()?;
//!         driver.end_scene()?;
//!     }
//!     Ok(())
//! }
//! ```
//!
//! Space is Irrlicht's: left-handed, with Y up and Z into the screen, clockwise front faces, and angles in degrees.
//! Warnings, such as for a missing texture, go to the [`log`] crate, and are seen once the program sets a logger.

#![warn(missing_docs, missing_debug_implementations, unreachable_pub)]
// So that a later release can add a field or a variant.
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs)]
// Lower modules have helpers that only the optional ones, or only a desktop, use. The default build still finds what
// none uses.
#![cfg_attr(any(not(feature = "creator"), target_family = "wasm"), allow(dead_code, unused_imports))]

pub mod animation;
pub mod animators;
pub mod audio;
pub mod base;
pub mod collision;
#[cfg(feature = "creator")]
pub mod creator;
pub mod device;
#[cfg(feature = "egui-0-33")]
pub mod egui_0_33;
pub mod formats;
mod gpu;
mod graphics;
pub mod io;
pub mod irr;
pub mod mesh;
pub mod nodes;
mod render;
pub mod scene;
#[cfg(feature = "spine")]
pub mod spine;
#[cfg(feature = "2d")]
pub mod sprite;
pub mod testing;
#[cfg(feature = "2d")]
pub mod text;
pub mod video;

/// Has the code in the manual compiled and run with the doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/animators.md")]
#[doc = include_str!("../../docs/keyframes.md")]
#[doc = include_str!("../../docs/testing.md")]
#[doc = include_str!("../../docs/components.md")]
#[doc = include_str!("../../docs/reference-counting.md")]
#[doc = include_str!("../../docs/models.md")]
#[doc = include_str!("../../docs/model-nodes.md")]
#[doc = include_str!("../../docs/mixer.md")]
#[doc = include_str!("../../docs/input.md")]
#[doc = include_str!("../../docs/collision.md")]
#[doc = include_str!("../../docs/scenery.md")]
#[cfg_attr(feature = "2d", doc = include_str!("../../docs/2d.md"))]
#[doc = include_str!("../../docs/particles.md")]
#[cfg_attr(feature = "spine", doc = include_str!("../../docs/spine.md"))]
#[doc = include_str!("../../docs/audio.md")]
#[cfg_attr(feature = "creator", doc = include_str!("../../docs/creator.md"))]
#[doc = include_str!("../../docs/materials.md")]
#[doc = include_str!("../../docs/lighting.md")]
#[doc = include_str!("../../docs/rendering.md")]
#[doc = include_str!("../../docs/hdr.md")]
#[doc = include_str!("../../docs/files.md")]
#[doc = include_str!("../../docs/browser.md")]
#[doc = include_str!("../../docs/background-loading.md")]
#[doc = include_str!("../../docs/scene-files.md")]
#[cfg_attr(feature = "2d", doc = include_str!("../../docs/2d-files.md"))]
#[cfg_attr(feature = "2d", doc = include_str!("../../docs/tile-maps.md"))]
#[doc = include_str!("../../docs/coming-from-irrlicht.md")]
#[cfg_attr(feature = "egui-0-33", doc = include_str!("../../docs/gui.md"))]
struct Manual;

pub use base::{Error, ErrorKind, Place, Result};
pub use cgmath;
pub use device::launch;

/// The names that most programs use, with cgmath's traits: `use marshlight::prelude::*`.
pub mod prelude {
    pub use cgmath::{
        Deg, ElementWise as _, InnerSpace as _, Matrix as _, MetricSpace as _, One as _, Rad, Rotation as _,
        Rotation3 as _, SquareMatrix as _, VectorSpace as _, Zero as _,
    };

    pub use crate::animation::{Keyframe, Keyframes};
    pub use crate::animators::KeyframeAnimation;
    pub use crate::animators::{
        Action, CollisionResponse, Curve, Deletion, Ease, FlyCircle, FlyStraight, Follow, FollowCamera, FollowPath,
        FollowSpline, FpsAction, FpsCamera, IAction, LookAt, Moment, OrbitCamera, Playback, Rotation, Shake, Spring,
        TextureAnimation,
    };
    pub use crate::audio::{PlayOptions, Sound, Voice};
    pub use crate::base::{
        Aabb, AngularSpeed, Color, Cursor, CursorIcon, Event, Handle, IEventReceiver, Input, IntoVec2, IntoVec3, Key,
        LiveObjects, Mat4, MouseButton, Quat, Randomizer, Rect, Simulation, Timer, TouchPhase, Transform, Vec2, Vec3,
        WeakHandle, vec2, vec3,
    };
    pub use crate::base::{Clipboard, Gamepad, GamepadButton, Rumble, Shortcut, Stick, Trigger};
    pub use crate::collision::{Ellipsoid, Hit, NodeFilter, Ray, Slide};
    #[cfg(feature = "creator")]
    pub use crate::creator::{Asset, AssetType, Assets, Call, ClipPlayer, IScript, Properties};
    pub use crate::device::{Device, DeviceBuilder};
    pub use crate::io::FileSystem;
    pub use crate::mesh::{JointDrive, Mesh, MeshBuffer, Model};
    pub use crate::nodes::{
        AnimatedMesh, AnimatedMeshNode, Billboard, BillboardNode, BlendSpace, CameraNode, Cube, CubeNode, DeformedMesh,
        DeformedMeshNode, EnvironmentSky, EnvironmentSkyNode, Light, LightNode, LodLevel, LodMesh, LodMeshNode,
        MeshInstance, MeshNode, ModelNode, Motion, OctreeNode, RootMotion, Sphere, SphereNode, StateMachine,
        StateTransition,
    };
    pub use crate::nodes::{
        AttractionAffector, FadeAffector, GravityAffector, HeightMap, IParticleAffector, IParticleEmitter, Particle,
        ParticleSpace, ParticleSystem, ParticleSystemNode, RotationAffector, ScaleAffector, ShapeEmitter, SkyBox,
        SkyBoxNode, SkyDome, SkyDomeNode, Terrain, TerrainNode, VolumeLight, VolumeLightNode, WaterSurface,
        WaterSurfaceNode, Waves,
    };
    pub use crate::scene::Property;
    pub use crate::scene::{
        Animator, Camera, CloneMap, Dispatch, DrawContext, FrameStage, IComponent, ISceneNode, ISceneNodeAnimator,
        Lifecycle, Listener, Node, PerNode, Projection, SceneManager, SceneNode, SpriteLayer, Target, Tick, Timing,
        Touch, UpdateStage, WeakAnimator, WeakNode,
    };
    #[cfg(feature = "spine")]
    pub use crate::spine::{BoneDrive, Play, Skeleton, SkeletonData, SkeletonNode, TrackEvent, TrackEventKind};
    #[cfg(feature = "2d")]
    pub use crate::sprite::{
        Animation, BillboardText, BillboardTextNode, ColorRectNode, Director, EmitterNode, FillDirection, Font, Label,
        LabelNode, Overflow, ParticleSettings, ShapesNode, Side, Sprite, SpriteFrame, SpriteFrameCache,
        SpriteLayerNode, SpriteMode, SpriteNode, Tile, TileLayerNode, TileMapNode, Transition,
    };
    #[cfg(feature = "2d")]
    pub use crate::text::{Align, VerticalAlign};
    pub use crate::video::{AmbientOcclusion, Bloom, Hdr, ToneMapping};
    pub use crate::video::{
        BlendFunc, Brush, Canvas, ColorMaterial, Culling, DepthTest, DriverType, Environment, Filter, FitPolicy, Fog,
        Geometry, HdrImage, Image, LightData, LightType, MapKind, Material, MaterialType, Relief, Shader, ShaderSource,
        Shadows, Stencil, Texture, TextureMap, TextureMatrix, UvSet, Vertex, Vertex2, VideoDriver, Viewport, Wrap,
    };
}
