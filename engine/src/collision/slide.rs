//! Collide-and-slide for an ellipsoid.
//!
//! The narrow phase works in ellipsoid space, where coordinates are divided by the radii and the body is a unit sphere.

use cgmath::{ElementWise, InnerSpace, Zero};

use super::colliders::TriangleHit;
use super::shape::{QueryShape, SweptBox};
use super::triangle::{Intersection, Triangle, direction};
use super::{Colliders, DVec3, Hit, NodeFilter, to_f32, to_f64};
use crate::base::{IntoVec3, Vec3, check_finite};
use crate::mesh::Mesh;
use crate::scene::SceneManager;

/// The skin width: how far short of a triangle a body stops, in radii.
pub(super) const SKIN_WIDTH: f64 = 0.0005;
/// The most times that one move is deflected before the rest of it is dropped.
pub(super) const MAX_SLIDE_ITERATIONS: usize = 6;
/// Rounding a body's position to `f32` may press it into a triangle, but never within this fraction of its radius.
const INNER_RADIUS_FRACTION: f64 = 0.999;
const MIN_RADIUS: f32 = 1e-6;

/// An axis-aligned ellipsoid: the shape of a body that collides and slides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    center: Vec3,
    radius: Vec3,
}

impl Ellipsoid {
    /// An ellipsoid around `center` with these radii. A radius that is under a millionth, or is not finite, counts as a
    /// millionth.
    pub fn new(center: impl IntoVec3, radius: impl IntoVec3) -> Self {
        let radius =
            radius.into_vec3().map(|radius| if radius.is_finite() { radius.max(MIN_RADIUS) } else { MIN_RADIUS });
        Self { center: center.into_vec3(), radius }
    }

    /// The ellipsoid's centre.
    pub fn center(self) -> Vec3 {
        self.center
    }

    /// The ellipsoid's radii along X, Y and Z.
    pub fn radius(self) -> Vec3 {
        self.radius
    }
}

/// The result of [`Mesh::slide`] or [`SceneManager::slide`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// The final position of the ellipsoid's centre.
    pub position: Vec3,
    /// Whether the body is in the air: `gravity` was not zero, and the move by it touched nothing.
    pub is_falling: bool,
    /// The last triangle that the body touched.
    pub hit: Option<Hit>,
}

impl Mesh {
    /// Moves `body` by `movement` and then by `gravity`, sliding along the triangles that it hits from the front.
    ///
    /// Both vectors are displacements, and may be of any length. If an argument is not finite, this warns and leaves
    /// the body where it is.
    #[doc(alias = "getCollisionResultPosition")]
    pub fn slide(&self, body: Ellipsoid, movement: impl IntoVec3, gravity: impl IntoVec3) -> Slide {
        Colliders::of_mesh(self).slide_and_fall(body, movement.into_vec3(), gravity.into_vec3())
    }
}

impl SceneManager {
    /// Like [`Mesh::slide`], but in world space, against the solid meshes of the nodes that `filter` accepts.
    pub fn slide(
        &self,
        body: Ellipsoid,
        movement: impl IntoVec3,
        gravity: impl IntoVec3,
        filter: &NodeFilter<'_>,
    ) -> Slide {
        Colliders::of_nodes(self.root(), filter).slide_and_fall(body, movement.into_vec3(), gravity.into_vec3())
    }
}

/// The first contact of a swept ellipsoid, in world space.
pub(super) struct Contact {
    /// The triangle that was hit. Its detail is the contact point in ellipsoid space.
    pub(super) triangle_hit: TriangleHit<DVec3>,
    pub(super) point: DVec3,
    /// Where the ellipsoid's centre stops, one skin width short of touching.
    pub(super) center: DVec3,
    /// The unit normal of the sliding plane. At an edge or a corner it differs from the triangle's normal.
    pub(super) normal: DVec3,
    /// The whole displacement that was swept.
    displacement: DVec3,
}

impl Contact {
    pub(super) fn to_hit(&self) -> Hit {
        self.triangle_hit.clone().into_public(self.point, self.displacement)
    }
}

/// Where a collide-and-slide move ended.
pub(super) struct SlideEnd {
    pub(super) center: DVec3,
    pub(super) last_contact: Option<Contact>,
}

/// Transforms `triangle` to the space in which the ellipsoid is a unit sphere at the origin.
fn to_ellipsoid_space(center: DVec3, radius: DVec3, triangle: &Triangle) -> Triangle {
    Triangle(triangle.0.map(|corner| (corner - center).div_element_wise(radius)))
}

impl Colliders<'_> {
    /// Sweeps an ellipsoid from `start` by `displacement`, and returns its first contact.
    pub(super) fn sweep_ellipsoid(&self, start: DVec3, radius: DVec3, displacement: DVec3) -> Option<Contact> {
        let scaled_displacement = displacement.div_element_wise(radius);
        let heading = direction(scaled_displacement)?;
        let shape = QueryShape::Sweep(SweptBox { start, displacement, half_extents: radius });
        let triangle_hit = self.closest_hit(&shape, 1.0, |triangle| {
            to_ellipsoid_space(start, radius, triangle).sweep_unit_sphere(scaled_displacement)
        })?;
        let scaled_point = triangle_hit.detail;
        let distance = triangle_hit.fraction * scaled_displacement.magnitude();
        // A body that is already within the skin width does not move.
        let has_room = distance >= SKIN_WIDTH;
        let advance = if has_room { distance - SKIN_WIDTH } else { 0.0 };
        let impact_distance = if has_room { distance } else { 0.0 };
        let normal = direction((heading * impact_distance - scaled_point).div_element_wise(radius))
            .unwrap_or(triangle_hit.normal());
        let [point, center] = [scaled_point, heading * advance].map(|scaled| start + scaled.mul_element_wise(radius));
        Some(Contact { triangle_hit, point, center, normal, displacement })
    }

    /// The minimum translation that moves the ellipsoid out of the triangle that it penetrates deepest. Triangles whose
    /// back faces the ellipsoid's centre are ignored. `None` if it penetrates nothing.
    pub(super) fn minimum_translation(&self, center: DVec3, radius: DVec3) -> Option<DVec3> {
        // The fraction is the distance from the centre in radii, so the closest hit is the deepest penetration.
        let penetration = |triangle: &Triangle| {
            let triangle = to_ellipsoid_space(center, radius, triangle);
            let normal = triangle.normal()?;
            let closest = triangle.closest_point_to_origin(normal);
            let is_in_front = closest.dot(normal) <= 0.0;
            is_in_front
                .then(|| Intersection { fraction: closest.magnitude(), detail: direction(-closest).unwrap_or(normal) })
        };
        let at_rest = QueryShape::Sweep(SweptBox::at_rest(center, radius));
        let TriangleHit { fraction: distance, detail: outwards, .. } = self.closest_hit(&at_rest, 1.0, penetration)?;
        Some((outwards * (1.0 + SKIN_WIDTH - distance)).mul_element_wise(radius))
    }

    /// Moves an ellipsoid by `displacement`. At each contact, what remains is projected onto the sliding plane.
    pub(super) fn slide(&self, mut center: DVec3, radius: DVec3, mut displacement: DVec3) -> SlideEnd {
        let mut last_contact = None;
        for _ in 0..MAX_SLIDE_ITERATIONS {
            let Some(contact) = self.sweep_ellipsoid(center, radius, displacement) else {
                return SlideEnd { center: center + displacement, last_contact };
            };
            let remaining = (displacement - (contact.center - center)).div_element_wise(radius);
            let normal = contact.normal.mul_element_wise(radius).normalize();
            let tangential = remaining - normal * normal.dot(remaining);
            center = contact.center;
            displacement = tangential.mul_element_wise(radius);
            last_contact = Some(contact);
            if tangential.magnitude() < SKIN_WIDTH {
                break;
            }
        }
        SlideEnd { center, last_contact }
    }

    fn slide_and_fall(&self, body: Ellipsoid, movement: Vec3, gravity: Vec3) -> Slide {
        if ![body.center, movement, gravity].iter().all(|vector| check_finite("slide", vector)) {
            return Slide { position: body.center, is_falling: false, hit: None };
        }
        let radius = to_f64(body.radius);
        let moved = self.slide(to_f64(body.center), radius, to_f64(movement));
        let fallen = self.slide(moved.center, radius, to_f64(gravity));
        Slide {
            position: self.round_without_penetrating(fallen.center, radius).unwrap_or(body.center),
            is_falling: !gravity.is_zero() && fallen.last_contact.is_none(),
            hit: fallen.last_contact.or(moved.last_contact).as_ref().map(Contact::to_hit),
        }
    }

    /// Rounds `center` to one of the eight `f32` points around it that does not push the ellipsoid into a triangle.
    ///
    /// Far from the origin an `f32` is coarser than the skin width. Always rounding to the nearest point would let a
    /// body creep through a wall, a little in each call.
    fn round_without_penetrating(&self, center: DVec3, radius: DVec3) -> Option<Vec3> {
        /// A bit for each axis that is rounded away from the nearest value. Masks with fewer bits are tried first.
        const AXIS_MASKS: [usize; 8] = [0b000, 0b001, 0b010, 0b100, 0b011, 0b101, 0b110, 0b111];
        let nearest = to_f32(center);
        let second_nearest = |axis: usize| {
            if f64::from(nearest[axis]) < center[axis] { nearest[axis].next_up() } else { nearest[axis].next_down() }
        };
        let candidate = |mask: usize| {
            [0, 1, 2].map(|axis| if mask >> axis & 1 == 0 { nearest[axis] } else { second_nearest(axis) })
        };
        let inner_radius = radius * INNER_RADIUS_FRACTION;
        let mut candidates = AXIS_MASKS.into_iter().map(|mask| Vec3::from(candidate(mask)));
        candidates.find(|&point| self.sweep_ellipsoid(center, inner_radius, to_f64(point) - center).is_none())
    }
}
