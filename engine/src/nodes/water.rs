//! The water surface node kind: a mesh whose vertices are displaced by waves on the CPU.

use std::cell::OnceCell;
use std::f64::consts::TAU;

use crate::base::{Aabb, Finite, Handle, Vec3, check_finite, try_normalize, vec3};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::Vertex;

/// Two crossing waves. In the node's own space they lift a point by
/// `height · (sin(x / length + t) + cos(z / length + t))`, where t is the node's own time over `ms_per_radian`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waves {
    /// The amplitude of each wave. The default is 2.
    #[doc(alias = "WaveHeight")]
    pub height: f32,
    /// The time that the phase takes to advance one radian. More is slower, and 0 stands still. The default is 300.
    #[doc(alias = "WaveSpeed")]
    pub ms_per_radian: f32,
    /// The wavelength divided by 2π. With 0 there are no waves. The default is 10.
    #[doc(alias = "WaveLength")]
    pub length: f32,
}

/// The vertical displacement at one point, and its gradient.
struct WaveSample {
    lift: f32,
    gradient: Vec3,
}

impl Waves {
    /// Waves from Irrlicht's three parameters, in Irrlicht's order.
    pub const fn new(height: f32, ms_per_radian: f32, length: f32) -> Self {
        Self { height, ms_per_radian, length }
    }

    /// The displacement of the point at `x`, `z` in the node's space.
    fn sample(self, x: f32, z: f32, time_ms: u64) -> WaveSample {
        let phase =
            if self.ms_per_radian == 0.0 { 0.0 } else { (time_ms as f64 / f64::from(self.ms_per_radian)) % TAU };
        let (sin_x, cos_x) = (x / self.length + phase as f32).sin_cos();
        let (sin_z, cos_z) = (z / self.length + phase as f32).sin_cos();
        let lift = self.height * (sin_x + cos_z);
        if lift.is_finite() {
            WaveSample { lift, gradient: vec3(cos_x, 0.0, -sin_z) * (self.height / self.length) }
        } else {
            WaveSample { lift: 0.0, gradient: vec3(0.0, 0.0, 0.0) }
        }
    }

    fn displace(self, vertex: &Vertex, time_ms: u64) -> Vertex {
        let WaveSample { lift, gradient } = self.sample(vertex.position.x, vertex.position.z, time_ms);
        // Locally the waves are a shear. This is its inverse transpose, which is right for a surface of any slope.
        let normal = try_normalize(vertex.normal - gradient * vertex.normal.y).unwrap_or(vertex.normal);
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
    base: Handle<Mesh>,
    waves: Waves,
    time_ms: u64,
    /// The mesh at `time_ms`. It is built when first drawn or hit, so that water out of sight costs nothing.
    displaced: OnceCell<Handle<Mesh>>,
}

impl WaterSurface {
    fn displaced(&self) -> &Handle<Mesh> {
        self.displaced.get_or_init(|| {
            Mesh::new(self.base.buffers().iter().map(|buffer| {
                let base = buffer.geometry();
                let vertices = base.vertices().iter().map(|vertex| self.waves.displace(vertex, self.time_ms));
                let displaced = base.with_vertices(vertices.collect());
                MeshBuffer::new(displaced.as_ref().unwrap_or(base), buffer.material().clone())
            }))
        })
    }

    fn update(node: &SceneNode) {
        let time_ms = node.own_time_ms();
        if let Some(water) = node.downcast::<Self>()
            && water.get_or(false, |water| water.time_ms != time_ms)
        {
            water.set(|water| {
                water.time_ms = time_ms;
                water.displaced.take();
            });
        }
    }
}

impl ISceneNode for WaterSurface {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.base)
    }

    fn renders_itself(&self) -> bool {
        true
    }

    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        Some(self.displaced().grab())
    }

    fn bounds(&self) -> Option<Aabb> {
        let base = self.base.bounds();
        let max_lift = vec3(0.0, 2.0 * self.waves.height.abs(), 0.0);
        Some(Aabb::new(base.min() - max_lift, base.max() + max_lift)).filter(Aabb::is_all_finite)
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        for (index, buffer) in self.displaced().buffers().iter().enumerate() {
            context.draw(buffer.geometry(), &node.material_at(index));
        }
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(Self::update)
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a node that grabs `mesh` and makes it ripple. Only vertices move, so the mesh needs several for each
    /// wavelength.
    #[doc(alias = "addWaterSurfaceSceneNode")]
    pub fn add_water_surface(&self, mesh: &Handle<Mesh>, waves: Waves) -> WaterSurfaceNode {
        let waves = if check_finite("SceneNode::add_water_surface", &waves) { waves } else { Waves::default() };
        self.add_node(WaterSurface { base: mesh.grab(), waves, time_ms: 0, displaced: OnceCell::new() })
    }
}

forward_to_root!(add_water_surface(mesh: &Handle<Mesh>, waves: Waves) -> WaterSurfaceNode);

impl WaterSurfaceNode {
    /// The mesh that the node was given, without waves.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |water| Some(water.base.grab())).unwrap_or_else(|| Mesh::new([]))
    }

    /// The wave settings.
    pub fn waves(&self) -> Waves {
        self.get_or(Waves::default(), |water| water.waves)
    }

    /// Replaces the wave settings.
    pub fn set_waves(&self, waves: Waves) {
        if check_finite("WaterSurfaceNode::set_waves", &waves) {
            self.set(|water| {
                water.waves = waves;
                water.displaced.take();
            });
        }
    }

    /// How far the waves now lift this point of the node's space. Use it for things that float.
    pub fn lift_at(&self, x: f32, z: f32) -> f32 {
        self.waves().sample(x, z, self.own_time_ms()).lift
    }
}
