//! The built-in emitters.

use cgmath::VectorSpace;

use super::shape::{EmitterShape, spoke};
use super::{IParticleEmitter, Particle};
use crate::base::{Aabb, Color, Finite, Handle, IntoVec2, IntoVec3, Randomizer, Vec2, Vec3, accept, unit, vec2};
use crate::mesh::Mesh;

/// Emits particles evenly over a shape in the node's own space. Each gets values between a least and a most.
///
/// Unless told otherwise it sends up 5 to 10 a second at 30 units a second. They are white, 5 units square, and live
/// for 2 to 4 seconds. A number that is not finite is a warning, and changes nothing.
#[derive(Clone, Debug)]
pub struct ShapeEmitter {
    pub(crate) shape: EmitterShape,
    pub(crate) rate: [f32; 2],
    /// Of length 1.
    pub(crate) direction: Vec3,
    pub(crate) spread: f32,
    pub(crate) speed: [f32; 2],
    pub(crate) life_ms: [u32; 2],
    pub(crate) size: [Vec2; 2],
    pub(crate) color: [Color; 2],
    pub(crate) angle: [f32; 2],
    pub(crate) spin: [f32; 2],
}

impl ShapeEmitter {
    /// From the node's origin.
    #[doc(alias = "createPointEmitter")]
    pub fn point() -> Self {
        Self::of(EmitterShape::Point)
    }

    /// From within the box between two opposite corners.
    #[doc(alias = "createBoxEmitter")]
    pub fn cuboid(corner: impl IntoVec3, opposite: impl IntoVec3) -> Self {
        Self::of(EmitterShape::Box(Aabb::new(corner, opposite)))
    }

    /// From within a ball.
    #[doc(alias = "createSphereEmitter")]
    pub fn sphere(center: impl IntoVec3, radius: f32) -> Self {
        Self::of(EmitterShape::Sphere { center: center.into_vec3(), radius })
    }

    /// From a level ring, whose band reaches half of `thickness` to each side of `radius`.
    #[doc(alias = "createRingEmitter")]
    pub fn ring(center: impl IntoVec3, radius: f32, thickness: f32) -> Self {
        Self::of(EmitterShape::Ring { center: center.into_vec3(), radius, thickness })
    }

    /// From within a cylinder that reaches `length` along `axis` from the middle of its base.
    #[doc(alias = "createCylinderEmitter")]
    pub fn cylinder(base: impl IntoVec3, axis: impl IntoVec3, radius: f32, length: f32) -> Self {
        let axis = unit(axis.into_vec3()).unwrap_or(Vec3::unit_y());
        Self::of(EmitterShape::Cylinder { base: base.into_vec3(), axis, radius, length, is_hollow: false })
    }

    /// From the curved wall of such a cylinder.
    #[doc(alias = "setOutlineOnly")]
    pub fn tube(base: impl IntoVec3, axis: impl IntoVec3, radius: f32, length: f32) -> Self {
        let axis = unit(axis.into_vec3()).unwrap_or(Vec3::unit_y());
        Self::of(EmitterShape::Cylinder { base: base.into_vec3(), axis, radius, length, is_hollow: true })
    }

    /// From the surface of a mesh, which it grabs. Particles leave it at right angles, unless a direction is given.
    #[doc(alias = "createMeshEmitter")]
    pub fn mesh(mesh: &Handle<Mesh>) -> Self {
        Self::of(EmitterShape::surface_of(mesh, true))
    }

    fn of(shape: EmitterShape) -> Self {
        Self {
            shape: if accept("a ShapeEmitter", &shape) { shape } else { EmitterShape::Point },
            rate: [5.0, 10.0],
            direction: Vec3::unit_y(),
            spread: 0.0,
            speed: [30.0; 2],
            life_ms: [2000, 4000],
            size: [vec2(5.0, 5.0); 2],
            color: [Color::WHITE; 2],
            angle: [0.0; 2],
            spin: [0.0; 2],
        }
    }

    /// With this many particles a second. Give 0 for one that only [bursts](super::ParticleSystemNode::burst).
    #[must_use]
    pub fn with_rate(self, least: f32, most: f32) -> Self {
        Self { rate: finite_or("ShapeEmitter::with_rate", [least, most], self.rate), ..self }
    }

    /// Sending them this way. Its length does not matter.
    #[must_use]
    pub fn with_direction(mut self, direction: impl IntoVec3) -> Self {
        let direction = direction.into_vec3();
        if accept("ShapeEmitter::with_direction", &direction) {
            self.direction = unit(direction).unwrap_or(self.direction);
            if let EmitterShape::Mesh { along_normals, .. } = &mut self.shape {
                *along_normals = false;
            }
        }
        self
    }

    /// Sending them up to this many degrees off their direction: 180 is every way.
    #[doc(alias = "setMaxAngleDegrees")]
    #[must_use]
    pub fn with_spread(self, degrees: f32) -> Self {
        let spread = finite_or("ShapeEmitter::with_spread", [degrees], [self.spread])[0].abs().min(180.0);
        Self { spread, ..self }
    }

    /// With speeds in units a second.
    #[must_use]
    pub fn with_speed(self, least: f32, most: f32) -> Self {
        Self { speed: finite_or("ShapeEmitter::with_speed", [least, most], self.speed), ..self }
    }

    /// With lives this long.
    #[must_use]
    pub fn with_life_ms(self, least: u32, most: u32) -> Self {
        Self { life_ms: [least.min(most), least.max(most)], ..self }
    }

    /// With widths and heights between these, which keep in proportion.
    #[must_use]
    pub fn with_size(self, least: impl IntoVec2, most: impl IntoVec2) -> Self {
        Self { size: finite_or("ShapeEmitter::with_size", [least.into_vec2(), most.into_vec2()], self.size), ..self }
    }

    /// With mixtures of these two colours.
    #[must_use]
    pub fn with_color(self, one: Color, other: Color) -> Self {
        Self { color: finite_or("ShapeEmitter::with_color", [one, other], self.color), ..self }
    }

    /// With their quads turned by this many degrees anticlockwise at birth.
    #[must_use]
    pub fn with_angle(self, least: f32, most: f32) -> Self {
        Self { angle: finite_or("ShapeEmitter::with_angle", [least, most], self.angle), ..self }
    }

    /// With their quads turning by this many degrees a second.
    #[must_use]
    pub fn with_spin(self, least: f32, most: f32) -> Self {
        Self { spin: finite_or("ShapeEmitter::with_spin", [least, most], self.spin), ..self }
    }
}

impl IParticleEmitter for ShapeEmitter {
    fn rate(&mut self, random: &Randomizer) -> f32 {
        random.range(self.rate[0]..self.rate[1])
    }

    fn emit(&mut self, random: &Randomizer) -> Particle {
        let (position, normal) = self.shape.pick(random);
        let (axis, between) = (normal.unwrap_or(self.direction), |[least, most]: [f32; 2]| random.range(least..most));
        // An even cosine is even over the cone's cap.
        let cos = between([1.0, self.spread.to_radians().cos()]);
        let direction = axis * cos + spoke(axis, random) * (1.0 - cos * cos).max(0.0).sqrt();
        let life_ms = self.life_ms[0] + random.index((self.life_ms[1] - self.life_ms[0]) as usize) as u32;
        let mut particle = Particle::new(position, direction * between(self.speed), life_ms);
        particle.size = self.size[0].lerp(self.size[1], random.fraction());
        particle.color = self.color[0].lerp(self.color[1], random.fraction());
        (particle.angle, particle.spin) = (between(self.angle), between(self.spin));
        particle
    }

    fn create_clone(&self) -> Box<dyn IParticleEmitter> {
        Box::new(self.clone())
    }
}

pub(super) fn finite_or<T: Finite + Clone, const N: usize>(setter: &str, new: [T; N], old: [T; N]) -> [T; N] {
    if new.iter().all(|value| accept(setter, value)) { new } else { old }
}
