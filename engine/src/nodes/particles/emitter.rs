//! The built-in emitters.

use cgmath::VectorSpace;

use super::shape::{EmitterShape, random_perpendicular};
use super::{IParticleEmitter, Particle};
use crate::base::{
    Aabb, Color, Finite, Handle, IntoVec2, IntoVec3, Randomizer, Vec2, Vec3, check_finite, try_normalize, vec2,
};
use crate::mesh::Mesh;

/// Emits particles uniformly over a shape in the node's own space. Each particle gets random values between a minimum
/// and a maximum.
///
/// By default the emitter sends 5 to 10 particles a second upwards, at 30 units a second. They are white, 5 units
/// square, and live for 2 to 4 seconds. A number that is not finite logs a warning, and changes nothing.
#[derive(Clone, Debug)]
pub struct ShapeEmitter {
    pub(crate) shape: EmitterShape,
    pub(crate) rate: [f32; 2],
    /// A unit vector.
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
    /// Emits from the node's origin.
    #[doc(alias = "createPointEmitter")]
    pub fn point() -> Self {
        Self::with_shape(EmitterShape::Point)
    }

    /// Emits from inside the box between two opposite corners.
    #[doc(alias = "createBoxEmitter")]
    pub fn cuboid(corner: impl IntoVec3, opposite: impl IntoVec3) -> Self {
        Self::with_shape(EmitterShape::Box(Aabb::new(corner, opposite)))
    }

    /// Emits from inside a sphere.
    #[doc(alias = "createSphereEmitter")]
    pub fn sphere(center: impl IntoVec3, radius: f32) -> Self {
        Self::with_shape(EmitterShape::Sphere { center: center.into_vec3(), radius })
    }

    /// Emits from a horizontal ring, which extends half of `thickness` to each side of `radius`.
    #[doc(alias = "createRingEmitter")]
    pub fn ring(center: impl IntoVec3, radius: f32, thickness: f32) -> Self {
        Self::with_shape(EmitterShape::Ring { center: center.into_vec3(), radius, thickness })
    }

    /// Emits from inside a cylinder that extends `length` along `axis` from the centre of its base.
    #[doc(alias = "createCylinderEmitter")]
    pub fn cylinder(base: impl IntoVec3, axis: impl IntoVec3, radius: f32, length: f32) -> Self {
        let axis = try_normalize(axis.into_vec3()).unwrap_or(Vec3::unit_y());
        Self::with_shape(EmitterShape::Cylinder { base: base.into_vec3(), axis, radius, length, is_hollow: false })
    }

    /// Emits from the curved wall of a [`cylinder`](Self::cylinder).
    #[doc(alias = "setOutlineOnly")]
    pub fn tube(base: impl IntoVec3, axis: impl IntoVec3, radius: f32, length: f32) -> Self {
        let axis = try_normalize(axis.into_vec3()).unwrap_or(Vec3::unit_y());
        Self::with_shape(EmitterShape::Cylinder { base: base.into_vec3(), axis, radius, length, is_hollow: true })
    }

    /// Emits from the surface of a mesh, which the emitter grabs. Particles leave along the face normals, unless a
    /// direction is given.
    #[doc(alias = "createMeshEmitter")]
    pub fn mesh(mesh: &Handle<Mesh>) -> Self {
        Self::with_shape(EmitterShape::surface_of(mesh, true))
    }

    fn with_shape(shape: EmitterShape) -> Self {
        Self {
            shape: if check_finite("a ShapeEmitter", &shape) { shape } else { EmitterShape::Point },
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

    /// Sets the number of particles a second. Give 0 for an emitter that only
    /// [bursts](super::ParticleSystemNode::burst).
    #[must_use]
    pub fn with_rate(self, min: f32, max: f32) -> Self {
        Self { rate: finite_or("ShapeEmitter::with_rate", [min, max], self.rate), ..self }
    }

    /// Sets the direction of emission. The vector's length does not matter.
    #[must_use]
    pub fn with_direction(mut self, direction: impl IntoVec3) -> Self {
        let direction = direction.into_vec3();
        if check_finite("ShapeEmitter::with_direction", &direction) {
            self.direction = try_normalize(direction).unwrap_or(self.direction);
            if let EmitterShape::Mesh { along_normals, .. } = &mut self.shape {
                *along_normals = false;
            }
        }
        self
    }

    /// Lets particles leave up to this many degrees off the direction of emission. 180 is every way.
    #[doc(alias = "setMaxAngleDegrees")]
    #[must_use]
    pub fn with_spread(self, degrees: f32) -> Self {
        let spread = finite_or("ShapeEmitter::with_spread", [degrees], [self.spread])[0].abs().min(180.0);
        Self { spread, ..self }
    }

    /// Sets the initial speed, in units a second.
    #[must_use]
    pub fn with_speed(self, min: f32, max: f32) -> Self {
        Self { speed: finite_or("ShapeEmitter::with_speed", [min, max], self.speed), ..self }
    }

    /// Sets the lifetime.
    #[must_use]
    pub fn with_life_ms(self, min: u32, max: u32) -> Self {
        Self { life_ms: [min.min(max), min.max(max)], ..self }
    }

    /// Sets the initial width and height. One random fraction interpolates both, so they keep in proportion.
    #[must_use]
    pub fn with_size(self, min: impl IntoVec2, max: impl IntoVec2) -> Self {
        Self { size: finite_or("ShapeEmitter::with_size", [min.into_vec2(), max.into_vec2()], self.size), ..self }
    }

    /// Gives each particle a random mix of these two colours.
    #[must_use]
    pub fn with_color(self, one: Color, other: Color) -> Self {
        Self { color: finite_or("ShapeEmitter::with_color", [one, other], self.color), ..self }
    }

    /// Sets the quads' initial rotation, in degrees anticlockwise.
    #[must_use]
    pub fn with_angle(self, min: f32, max: f32) -> Self {
        Self { angle: finite_or("ShapeEmitter::with_angle", [min, max], self.angle), ..self }
    }

    /// Sets the quads' angular velocity, in degrees a second.
    #[must_use]
    pub fn with_spin(self, min: f32, max: f32) -> Self {
        Self { spin: finite_or("ShapeEmitter::with_spin", [min, max], self.spin), ..self }
    }
}

impl IParticleEmitter for ShapeEmitter {
    fn rate(&mut self, random: &Randomizer) -> f32 {
        random.range(self.rate[0]..self.rate[1])
    }

    fn emit(&mut self, random: &Randomizer) -> Particle {
        let in_range = |[min, max]: [f32; 2]| random.range(min..max);
        let spawn = self.shape.sample(random);
        let axis = spawn.direction.unwrap_or(self.direction);
        // A uniformly distributed cosine gives directions that are uniform over the cone's cap.
        let cos = in_range([1.0, self.spread.to_radians().cos()]);
        let direction = axis * cos + random_perpendicular(axis, random) * (1.0 - cos * cos).max(0.0).sqrt();
        let life_ms = self.life_ms[0] + random.index((self.life_ms[1] - self.life_ms[0]) as usize) as u32;
        let mut particle = Particle::new(spawn.position, direction * in_range(self.speed), life_ms);
        particle.size = self.size[0].lerp(self.size[1], random.fraction());
        particle.color = self.color[0].lerp(self.color[1], random.fraction());
        particle.angle = in_range(self.angle);
        particle.spin = in_range(self.spin);
        particle
    }

    fn create_clone(&self) -> Box<dyn IParticleEmitter> {
        Box::new(self.clone())
    }
}

/// `new` if all its values are finite. Otherwise logs a warning that names `setter`, and returns `old`.
pub(super) fn finite_or<T: Finite + Clone, const N: usize>(setter: &str, new: [T; N], old: [T; N]) -> [T; N] {
    if new.iter().all(|value| check_finite(setter, value)) { new } else { old }
}
