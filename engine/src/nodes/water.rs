//! Meshes that ripple.

use std::cell::OnceCell;
use std::f64::consts::TAU;

use crate::base::{Aabb, Finite, Handle, Vec3, accept, unit, vec3};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, on_the_scene_too};
use crate::video::Vertex;

/// Two crossing waves. In the node's own space they lift a point by
/// `height · (sin(x / length + t) + cos(z / length + t))`, where t is the node's own time over `ms_per_radian`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waves {
    /// Of each wave, from its middle to its crest: 2.
    #[doc(alias = "WaveHeight")]
    pub height: f32,
    /// More is slower, and 0 stands still: 300.
    #[doc(alias = "WaveSpeed")]
    pub ms_per_radian: f32,
    /// Crests are 2π times this apart: 10. With 0 there are no waves.
    #[doc(alias = "WaveLength")]
    pub length: f32,
}

impl Waves {
    /// From Irrlicht's three numbers, in its order.
    pub const fn new(height: f32, ms_per_radian: f32, length: f32) -> Self {
        Self { height, ms_per_radian, length }
    }

    /// The lift, and its gradient.
    fn at(self, x: f32, z: f32, time_ms: u64) -> (f32, Vec3) {
        let phase =
            if self.ms_per_radian == 0.0 { 0.0 } else { (time_ms as f64 / f64::from(self.ms_per_radian)) % TAU };
        let [(sin_x, cos_x), (sin_z, cos_z)] = [x, z].map(|along| (along / self.length + phase as f32).sin_cos());
        let lift = self.height * (sin_x + cos_z);
        if lift.is_finite() {
            (lift, vec3(cos_x, 0.0, -sin_z) * (self.height / self.length))
        } else {
            (0.0, [0.0; 3].into())
        }
    }

    fn moved(self, vertex: &Vertex, time_ms: u64) -> Vertex {
        let (lift, gradient) = self.at(vertex.position.x, vertex.position.z, time_ms);
        // The inverse transpose of the shear that the waves are here, so it is right for a surface of any slope.
        let normal = unit(vertex.normal - gradient * vertex.normal.y).unwrap_or(vertex.normal);
        Vertex { position: vertex.position + Vec3::unit_y() * lift, normal, ..*vertex }
    }
}

impl Default for Waves {
    fn default() -> Self {
        Self::new(2.0, 300.0, 10.0)
    }
}

impl Finite for Waves {
    fn is_all_finite(&self) -> bool {
        vec3(self.height, self.ms_per_radian, self.length).is_all_finite()
    }
}

/// A handle to a [`WaterSurface`].
pub type WaterSurfaceNode = Node<WaterSurface>;

/// The node kind that shows a mesh with [`Waves`] running over it. The mesh itself is not changed.
#[derive(Clone, Debug)]
pub struct WaterSurface {
    still: Handle<Mesh>,
    waves: Waves,
    time_ms: u64,
    /// Made when it is first drawn or hit, so that water out of sight costs nothing.
    moved: OnceCell<Handle<Mesh>>,
}

impl WaterSurface {
    fn moved(&self) -> &Handle<Mesh> {
        self.moved.get_or_init(|| {
            Mesh::new(self.still.buffers().iter().map(|buffer| {
                let still = buffer.geometry();
                let vertices = still.vertices().iter().map(|vertex| self.waves.moved(vertex, self.time_ms));
                let moved = still.with_vertices(vertices.collect());
                MeshBuffer::new(moved.as_ref().unwrap_or(still), buffer.material().clone())
            }))
        })
    }

    fn follow_the_clock(node: &SceneNode) {
        let time_ms = node.own_time_ms();
        if let Some(water) = node.downcast::<Self>().filter(|water| water.get_or(false, |it| it.time_ms != time_ms)) {
            water.set(|water| (water.time_ms, water.moved) = (time_ms, OnceCell::new()));
        }
    }
}

impl ISceneNode for WaterSurface {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.still)
    }

    fn renders_itself(&self) -> bool {
        true
    }

    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        Some(self.moved().grab())
    }

    fn bounds(&self) -> Option<Aabb> {
        let (still, swell) = (self.still.bounds(), vec3(0.0, 2.0 * self.waves.height.abs(), 0.0));
        Some(Aabb::new(still.min() - swell, still.max() + swell)).filter(Aabb::is_all_finite)
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        for (index, buffer) in self.moved().buffers().iter().enumerate() {
            context.draw(buffer.geometry(), &node.material_at(index));
        }
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(Self::follow_the_clock)
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a node that grabs `mesh` and makes it ripple. Only vertices move, so it needs several to a wave.
    #[doc(alias = "addWaterSurfaceSceneNode")]
    pub fn add_water_surface(&self, mesh: &Handle<Mesh>, waves: Waves) -> WaterSurfaceNode {
        let waves = if accept("SceneNode::add_water_surface", &waves) { waves } else { Waves::default() };
        self.add_node(WaterSurface { still: mesh.grab(), waves, time_ms: 0, moved: OnceCell::new() })
    }
}

on_the_scene_too!(add_water_surface(mesh: &Handle<Mesh>, waves: Waves) -> WaterSurfaceNode);

impl WaterSurfaceNode {
    /// The mesh that it was given, with no waves.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |water| Some(water.still.grab())).unwrap_or_else(|| Mesh::new([]))
    }

    /// Its waves.
    pub fn waves(&self) -> Waves {
        self.get_or(Waves::default(), |water| water.waves)
    }

    /// Gives it other waves.
    pub fn set_waves(&self, waves: Waves) {
        if accept("WaterSurfaceNode::set_waves", &waves) {
            self.set(|water| (water.waves, water.moved) = (waves, OnceCell::new()));
        }
    }

    /// How far the waves now lift this point of its own space. For things that float.
    pub fn lift_at(&self, x: f32, z: f32) -> f32 {
        self.waves().at(x, z, self.own_time_ms()).0
    }
}
