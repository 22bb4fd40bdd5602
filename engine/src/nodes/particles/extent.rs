//! The space that a system's particles take up, for culling.

use cgmath::InnerSpace;
use wide::f32x4;

use super::Particle;
use crate::base::{Aabb, Vec3, vec3};

#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The box around the particles' centres, now and a step ago.
    pub(super) centers: Aabb,
    /// The greatest distance from a quad's centre to its corner.
    pub(super) max_radius: f32,
}

impl Extent {
    /// `None` if there is nothing to draw.
    pub(super) fn of(particles: &[Particle]) -> Option<Self> {
        let mut min = f32x4::splat(f32::MAX);
        let mut max = f32x4::splat(f32::MIN);
        for particle in particles {
            // The fourth lane holds the square of the quad's diagonal.
            let lanes = |point: Vec3| f32x4::new([point.x, point.y, point.z, particle.size.magnitude2()]);
            let (now, before) = (lanes(particle.position), lanes(particle.previous_position));
            // Custom emitters and affectors may write any values.
            if (now * now + before * before + (particle.angle + particle.spin)).is_finite().all() {
                min = min.fast_min(now.fast_min(before));
                max = max.fast_max(now.fast_max(before));
            }
        }
        let ([min_x, min_y, min_z, _], [max_x, max_y, max_z, diagonal_squared]) = (min.to_array(), max.to_array());
        (min_x <= max_x).then(|| Self {
            centers: Aabb::new(vec3(min_x, min_y, min_z), vec3(max_x, max_y, max_z)),
            max_radius: diagonal_squared.sqrt() / 2.0,
        })
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { centers: self.centers.union(other.centers), max_radius: self.max_radius.max(other.max_radius) }
    }
}
