//! Collide and slide. Space is divided by the radii, so that the ellipsoid is a unit sphere.

use cgmath::{ElementWise, InnerSpace, Zero};

use super::solids::{Found, Path};
use super::triangle::{Triangle, direction};
use super::{Hit, NodeFilter, Solids, Wide, narrow, widen};
use crate::base::{IntoVec3, Vec3, accept};
use crate::mesh::Mesh;
use crate::scene::SceneManager;

/// How far short of a triangle a body stops, in radii.
pub(super) const GAP: f64 = 0.0005;
pub(super) const MOST_TURNS: usize = 6;
/// Rounding its position may press a body into a triangle until this share of its radius is left.
const CORE: f64 = 0.999;

/// A body that slides: a sphere stretched along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    center: Vec3,
    radius: Vec3,
}

impl Ellipsoid {
    /// The body around `center` with these radii. One under a millionth, or not finite, counts as a millionth.
    pub fn new(center: impl IntoVec3, radius: impl IntoVec3) -> Self {
        let radius = radius.into_vec3().map(|radius| if radius.is_finite() { radius.max(1e-6) } else { 1e-6 });
        Self { center: center.into_vec3(), radius }
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.center
    }

    /// Half its width, height and depth.
    pub fn radius(self) -> Vec3 {
        self.radius
    }
}

/// How a slide ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Where the ellipsoid's centre is.
    pub position: Vec3,
    /// Whether gravity was not zero, and its move touched nothing.
    pub is_falling: bool,
    /// The last triangle that was touched.
    pub hit: Option<Hit>,
}

impl Mesh {
    /// Moves `body` by `movement` and then by `gravity`, sliding along the triangles that it meets from the front.
    /// Both are distances, and may be of any length. If anything is not finite, it warns and stays where it is.
    #[doc(alias = "getCollisionResultPosition")]
    pub fn slide(&self, body: Ellipsoid, movement: impl IntoVec3, gravity: impl IntoVec3) -> Slide {
        Solids::of_mesh(self).slide_and_fall(body, movement.into_vec3(), gravity.into_vec3())
    }
}

impl SceneManager {
    /// As [`Mesh::slide`], in the world, against the solid meshes of the nodes that `filter` lets pass.
    pub fn slide(
        &self,
        body: Ellipsoid,
        movement: impl IntoVec3,
        gravity: impl IntoVec3,
        filter: &NodeFilter<'_>,
    ) -> Slide {
        Solids::of_nodes(self.root(), filter).slide_and_fall(body, movement.into_vec3(), gravity.into_vec3())
    }
}

/// A moving ellipsoid's first touch, in the world's units.
#[derive(Clone, Copy)]
pub(super) struct Contact<'a> {
    pub(super) found: Found<'a>,
    pub(super) point: Wide,
    /// Where the centre stops.
    pub(super) stop: Wide,
    /// The unit normal of the plane to slide in.
    pub(super) normal: Wide,
    way: Wide,
}

impl Contact<'_> {
    pub(super) fn hit(&self) -> Hit {
        self.found.hit(self.point, self.way)
    }
}

/// `triangle` in the space where the ellipsoid is a unit sphere at the origin.
fn seen_from(center: Wide, radius: Wide, triangle: &Triangle) -> Triangle {
    Triangle(triangle.0.map(|corner| (corner - center).div_element_wise(radius)))
}

impl Solids<'_> {
    pub(super) fn contact(&self, start: Wide, radius: Wide, way: Wide) -> Option<Contact<'_>> {
        let scaled_way = way.div_element_wise(radius);
        let heading = direction(scaled_way)?;
        let test = |triangle: &Triangle| seen_from(start, radius, triangle).stop_sphere(scaled_way);
        let (found, touch) = self.first(&Path { start, way, reach: radius }, test)?;
        let distance = found.fraction * scaled_way.magnitude();
        let (advance, touched_from) = if distance >= GAP { (distance - GAP, distance) } else { (0.0, 0.0) };
        let normal = direction((heading * touched_from - touch).div_element_wise(radius)).unwrap_or(found.normal());
        let [point, stop] = [touch, heading * advance].map(|scaled| start + scaled.mul_element_wise(radius));
        Some(Contact { found, point, stop, normal, way })
    }

    /// The shortest move out of the triangle that the ellipsoid is deepest in, of those that it is in front of.
    pub(super) fn way_out(&self, center: Wide, radius: Wide) -> Option<Wide> {
        let overlap = |triangle: &Triangle| {
            let triangle = seen_from(center, radius, triangle);
            let normal = triangle.normal()?;
            let nearest = Some(triangle.nearest(normal)).filter(|nearest| nearest.dot(normal) <= 0.0)?;
            Some((nearest.magnitude(), direction(-nearest).unwrap_or(normal)))
        };
        let (found, outwards) = self.first(&Path { start: center, way: Wide::zero(), reach: radius }, overlap)?;
        Some((outwards * (1.0 + GAP - found.fraction)).mul_element_wise(radius))
    }

    /// Returns where the centre ends, and the last contact.
    pub(super) fn slide(&self, mut center: Wide, radius: Wide, mut way: Wide) -> (Wide, Option<Contact<'_>>) {
        let mut last = None;
        for _ in 0..MOST_TURNS {
            let Some(contact) = self.contact(center, radius, way) else { return (center + way, last) };
            let rest = (way - (contact.stop - center)).div_element_wise(radius);
            let normal = contact.normal.mul_element_wise(radius).normalize();
            let along = rest - normal * normal.dot(rest);
            (center, way, last) = (contact.stop, along.mul_element_wise(radius), Some(contact));
            if along.magnitude() < GAP {
                break;
            }
        }
        (center, last)
    }

    fn slide_and_fall(&self, body: Ellipsoid, movement: Vec3, gravity: Vec3) -> Slide {
        if ![body.center, movement, gravity].iter().all(|vector| accept("slide", vector)) {
            return Slide { position: body.center, is_falling: false, hit: None };
        }
        let radius = widen(body.radius);
        let (center, bump) = self.slide(widen(body.center), radius, widen(movement));
        let (center, landing) = self.slide(center, radius, widen(gravity));
        Slide {
            position: self.rounded(center, radius).unwrap_or(body.center),
            is_falling: !gravity.is_zero() && landing.is_none(),
            hit: landing.or(bump).map(|contact| contact.hit()),
        }
    }

    /// Far from the origin an `f32` is coarser than the gap, and always taking the nearest would let a body creep
    /// through a wall, call by call. So this takes a neighbour that does not lead into one.
    fn rounded(&self, center: Wide, radius: Wide) -> Option<Vec3> {
        let near = narrow(center);
        let other = |axis: usize| match f64::from(near[axis]) < center[axis] {
            true => near[axis].next_up(),
            false => near[axis].next_down(),
        };
        let neighbour =
            |bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { near[axis] } else { other(axis) });
        let mut neighbours = [0, 1, 2, 4, 3, 5, 6, 7].into_iter().map(|bits| Vec3::from(neighbour(bits)));
        neighbours.find(|&point| self.contact(center, radius * CORE, widen(point) - center).is_none())
    }
}
