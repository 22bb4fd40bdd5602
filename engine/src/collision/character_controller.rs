//! A kinematic character controller: an ellipsoid under gravity that stands, walks, climbs steps and jumps.
//!
//! "Up" is the direction opposite to gravity, which may point anywhere. Nothing here assumes that it is +Y.

use std::f64::consts::FRAC_1_SQRT_2;

use cgmath::{ElementWise, InnerSpace, Zero};

use super::slide::{Contact, MAX_SLIDE_ITERATIONS, SKIN_WIDTH};
use super::triangle::direction;
use super::{Colliders, DVec3, Ellipsoid, Hit, to_f32, to_f64};
use crate::base::{IntoVec3, Vec3, check_finite, vec3};
use crate::scene::{SceneNode, WeakNode};

// The defaults, as multiples of the vertical radius.
const GRAVITY_IN_RADII: f32 = 20.0;
const STEP_HEIGHT_IN_RADII: f32 = 0.6;

/// The cosine of the slope limit, the steepest slope that counts as ground: 45 degrees, with a margin for rounding.
const SLOPE_LIMIT_COSINE: f64 = FRAC_1_SQRT_2 - 0.005;
/// The highest step, as a fraction of the vertical radius. The body rides over a step on its round underside, so a step
/// must be lower than the body's centre.
const MAX_STEP_FRACTION: f64 = 0.95;
/// How far behind a step's edge a ray probes for the tread, in vertical radii.
const TREAD_PROBE_DISTANCE: f64 = 0.02;
/// Walking uphill keeps the horizontal speed, but lengthens the displacement by at most this factor.
const MAX_UPHILL_STRETCH: f64 = 2.0;

/// The shape and the movement settings of a [`CharacterController`]. A setting that is not finite is ignored with a
/// warning.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ControllerSettings {
    radius: DVec3,
    gravity: DVec3,
    step_height: f64,
}

impl ControllerSettings {
    /// A body with the radii `radius`. With a vertical radius of r, gravity is 20 r downwards and the step height 0.6 r.
    pub fn new(radius: impl IntoVec3) -> Self {
        let radius = Ellipsoid::new(Vec3::zero(), radius).radius();
        Self {
            radius: to_f64(radius),
            gravity: to_f64(vec3(0.0, -GRAVITY_IN_RADII * radius.y, 0.0)),
            step_height: f64::from(STEP_HEIGHT_IN_RADII * radius.y),
        }
    }

    /// Sets the acceleration of falling, in units a second squared. With zero gravity the body only slides.
    pub fn with_gravity(mut self, gravity: impl IntoVec3) -> Self {
        let gravity = gravity.into_vec3();
        if check_finite("ControllerSettings::with_gravity", &gravity) {
            self.gravity = to_f64(gravity);
        }
        self
    }

    /// Sets the highest step that the body walks up and down. At most 0.95 of the vertical radius takes effect.
    pub fn with_step_height(mut self, height: f32) -> Self {
        if check_finite("ControllerSettings::with_step_height", &height) {
            self.step_height = f64::from(height.max(0.0));
        }
        self
    }

    /// The ellipsoid's radii along X, Y and Z.
    pub fn radius(&self) -> Vec3 {
        to_f32(self.radius)
    }

    /// The acceleration of falling, in units a second squared.
    pub fn gravity(&self) -> Vec3 {
        to_f32(self.gravity)
    }

    /// The step height as it was set.
    pub fn step_height(&self) -> f32 {
        self.step_height as f32
    }

    /// The unit vector opposite to gravity, or zero if there is no gravity.
    fn up(&self) -> DVec3 {
        direction(-self.gravity).unwrap_or(DVec3::zero())
    }

    /// The distance from the ellipsoid's centre down to its feet.
    fn vertical_radius(&self) -> f64 {
        self.up().mul_element_wise(self.radius).magnitude()
    }

    /// `step_height`, limited to what the ellipsoid can ride over.
    fn max_step_height(&self) -> f64 {
        self.step_height.min(self.vertical_radius() * MAX_STEP_FRACTION)
    }
}

/// The point and the node that a controller stands on.
#[derive(Debug)]
struct GroundContact {
    point: DVec3,
    normal: DVec3,
    node: Option<WeakNode>,
}

/// What a body stands on, in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The point that supports the body.
    pub point: Vec3,
    /// The unit normal of the ground. On the edge of a step it may point from the edge to the body.
    pub normal: Vec3,
    /// The node that the body stands on, or `None` if it has been destroyed. The handle keeps the node alive.
    pub node: Option<SceneNode>,
}

/// The state of one walking body, in world space. [`CollisionResponse`](crate::animators::CollisionResponse) moves its
/// node with one, and so can an animator of your own.
///
/// In each frame, name the [`Colliders`], call [`depenetrate`](Self::depenetrate), and then call
/// [`step`](Self::step) for each fixed time step that is due. Positions are in double precision, so that short steps
/// still add up far from the origin. A move or a jump that is not finite is ignored with a warning.
#[derive(Debug)]
pub struct CharacterController {
    center: DVec3,
    /// The upward speed, in units a second.
    vertical_speed: f64,
    /// `None` while the body is in the air, or on a slope that is too steep to stand on.
    ground: Option<GroundContact>,
    /// The triangles that the body ran into or landed on, each listed once.
    hits: Vec<Hit>,
}

impl CharacterController {
    /// A body at rest that has not found the ground yet.
    pub fn at(center: DVec3) -> Self {
        Self { center, vertical_speed: 0.0, ground: None, hits: Vec::new() }
    }

    /// The ellipsoid's centre.
    pub fn center(&self) -> DVec3 {
        self.center
    }

    /// The triangles that the body has run into or landed on since the last call, each listed once. Call this in each
    /// frame, because a hit owns its node.
    pub fn take_hits(&mut self) -> Vec<Hit> {
        std::mem::take(&mut self.hits)
    }

    /// Whether the body stands on something. With zero gravity it never does.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// What the body stands on, if it [is grounded](Self::is_grounded).
    pub fn ground(&self) -> Option<Ground> {
        let GroundContact { point, normal, node } = self.ground.as_ref()?;
        Some(Ground { point: to_f32(*point), normal: to_f32(*normal), node: node.as_ref().and_then(WeakNode::upgrade) })
    }

    /// The speed against gravity in units a second: positive in the rise of a jump, and 0 on the ground.
    pub fn vertical_speed(&self) -> f64 {
        self.vertical_speed
    }

    /// Moves the body by `displacement` with its ground, as a platform does. The body slides along what is in the way,
    /// stays grounded, and records no hit. Leave the platform itself out of `colliders`.
    pub fn carry(&mut self, colliders: &Colliders<'_>, settings: &ControllerSettings, displacement: DVec3) {
        if !check_finite("CharacterController::carry", &to_f32(displacement)) {
            return;
        }
        let start = self.center;
        self.center = colliders.slide(start, settings.radius, displacement).center;
        if let Some(ground) = &mut self.ground {
            ground.point += self.center - start;
        }
    }

    /// Leaves the ground at `speed` units a second. It does nothing if the body is not grounded.
    pub fn jump(&mut self, speed: f32) {
        if check_finite("CharacterController::jump", &speed) && self.ground.take().is_some() {
            self.vertical_speed = speed.into();
        }
    }

    /// Pushes the body out of colliders that have moved into it, such as a lift or a door.
    pub fn depenetrate(&mut self, colliders: &Colliders<'_>, settings: &ControllerSettings) {
        for _ in 0..MAX_SLIDE_ITERATIONS {
            let Some(displacement) = colliders.minimum_translation(self.center, settings.radius) else { break };
            self.center = colliders.slide(self.center, settings.radius, displacement).center;
        }
    }

    /// Advances one time step: walks by `displacement`, and applies gravity for `seconds`, which may be 0.
    pub fn step(
        &mut self,
        colliders: &Colliders<'_>,
        settings: &ControllerSettings,
        displacement: DVec3,
        seconds: f64,
    ) {
        const NAME: &str = "CharacterController::step";
        if !check_finite(NAME, &to_f32(displacement)) || !check_finite(NAME, &(seconds as f32)) {
            return;
        }
        if settings.gravity.is_zero() {
            self.slide(colliders, settings, displacement);
            self.vertical_speed = 0.0;
            self.ground = None;
            return;
        }
        self.walk(colliders, settings, displacement);
        if self.is_grounded() {
            self.snap_to_ground(colliders, settings, displacement);
        }
        if !self.is_grounded() && seconds > 0.0 {
            self.fall(colliders, settings, seconds);
        }
    }

    /// Collides and slides by `displacement`, without regard to ground. Records and returns the last contact.
    fn slide(
        &mut self,
        colliders: &Colliders<'_>,
        settings: &ControllerSettings,
        displacement: DVec3,
    ) -> Option<Contact> {
        let end = colliders.slide(self.center, settings.radius, displacement);
        self.center = end.center;
        if let Some(contact) = &end.last_contact {
            self.record_hit(contact);
        }
        end.last_contact
    }

    /// Moves by `desired`, climbing ground and sliding along walls.
    fn walk(&mut self, colliders: &Colliders<'_>, settings: &ControllerSettings, desired: DVec3) {
        let up = settings.up();
        let mut displacement = desired;
        for _ in 0..MAX_SLIDE_ITERATIONS {
            let Some(contact) = self.advance(colliders, settings, &mut displacement) else { return };
            if self.is_ground(colliders, settings, &contact) {
                let uphill = displacement - up * (displacement.dot(contact.normal) / up.dot(contact.normal));
                displacement = uphill * (MAX_UPHILL_STRETCH * displacement.magnitude() / uphill.magnitude()).min(1.0);
            } else {
                self.record_hit(&contact);
                // Treat the surface as a vertical wall first, or pushing against a steep slope would lift the body.
                let wall = direction(project_onto_plane(contact.normal, up)).unwrap_or(contact.normal);
                displacement = clip_against_plane(clip_against_plane(displacement, wall), contact.normal);
            }
            // Moving against the desired direction would make the body jitter in a corner.
            if displacement.dot(desired) <= 0.0 {
                return;
            }
        }
    }

    /// Ground snapping: follows the ground down slopes and stairs. If there is none within reach, the body starts to
    /// fall.
    fn snap_to_ground(&mut self, colliders: &Colliders<'_>, settings: &ControllerSettings, walked: DVec3) {
        /// The shortest ground probe, in vertical radii. It must reach across the skin width.
        const MIN_PROBE: f64 = 4.0 * SKIN_WIDTH;
        let up = settings.up();
        let min_depth = MIN_PROBE * settings.vertical_radius();
        // A body that was moved steeply upwards is not pulled back down.
        let is_lifted = walked.dot(up) > SLOPE_LIMIT_COSINE * walked.magnitude();
        let depth = if is_lifted {
            min_depth
        } else {
            min_depth + settings.max_step_height().max(walked.magnitude().min(settings.vertical_radius()))
        };
        match colliders.sweep_ellipsoid(self.center, settings.radius, -up * depth) {
            Some(contact) if self.is_ground(colliders, settings, &contact) => {
                self.center = contact.center;
                self.stand(settings, &contact);
            }
            // At the foot of a steep slope, or between two, the first contact is not the one that supports the body. A
            // short trial descent looks for the support, and is then undone.
            Some(_) => {
                let center = self.center;
                let support = self.descend(colliders, settings, -up * min_depth);
                self.center = center;
                match support {
                    Some(contact) => self.stand(settings, &contact),
                    None => self.ground = None,
                }
            }
            None => self.ground = None,
        }
    }

    /// Integrates gravity over `seconds` for a body in the air.
    fn fall(&mut self, colliders: &Colliders<'_>, settings: &ControllerSettings, seconds: f64) {
        let up = settings.up();
        let speed_loss = settings.gravity.magnitude() * seconds;
        let displacement = up * ((self.vertical_speed - speed_loss / 2.0) * seconds);
        self.vertical_speed -= speed_loss;
        if displacement.dot(up) > 0.0 {
            let contact = self.slide(colliders, settings, displacement);
            let hit_ceiling = contact.is_some_and(|contact| contact.normal.dot(up) < -SLOPE_LIMIT_COSINE);
            if hit_ceiling {
                self.vertical_speed = self.vertical_speed.min(0.0);
            }
        } else if let Some(contact) = self.descend(colliders, settings, displacement) {
            self.stand(settings, &contact);
        }
    }

    /// Moves down by `fall`, sliding along steep slopes. Returns the contact that supports the body: ground, or one of
    /// the slopes that it is wedged between. `None` if it is still falling.
    fn descend(&mut self, colliders: &Colliders<'_>, settings: &ControllerSettings, fall: DVec3) -> Option<Contact> {
        let mut displacement = fall;
        let mut last: Option<Contact> = None;
        for _ in 0..MAX_SLIDE_ITERATIONS {
            let contact = self.advance(colliders, settings, &mut displacement)?;
            if self.is_ground(colliders, settings, &contact) {
                return Some(contact);
            }
            displacement = clip_against_plane(displacement, contact.normal);
            // If sliding along this slope leads back into the previous one, follow the crease between the two.
            let normal = contact.normal;
            if let Some(previous) = last.replace(contact)
                && displacement.dot(previous.normal) < 0.0
                && let Some(crease) = direction(previous.normal.cross(normal))
            {
                if crease.dot(settings.up()).abs() < SLOPE_LIMIT_COSINE {
                    break;
                }
                displacement = crease * crease.dot(displacement);
            }
        }
        last
    }

    /// Moves by `displacement` up to the first contact, and leaves the remainder in `displacement`.
    fn advance(
        &mut self,
        colliders: &Colliders<'_>,
        settings: &ControllerSettings,
        displacement: &mut DVec3,
    ) -> Option<Contact> {
        let contact = colliders.sweep_ellipsoid(self.center, settings.radius, *displacement);
        let stop = contact.as_ref().map_or(self.center + *displacement, |contact| contact.center);
        *displacement -= stop - self.center;
        self.center = stop;
        contact
    }

    /// Whether `contact` is with walkable ground: a slope within the slope limit, or the edge of a low step.
    fn is_ground(&self, colliders: &Colliders<'_>, settings: &ControllerSettings, contact: &Contact) -> bool {
        let up = settings.up();
        let vertical_radius = settings.vertical_radius();
        if contact.normal.dot(up) >= SLOPE_LIMIT_COSINE {
            return true;
        }
        // On narrow stairs the feet hang lower than the edge that supports the body, so a step's rise is also measured
        // from that edge.
        let height_above_feet = (contact.point - contact.center).dot(up) + vertical_radius;
        let rise = self.ground.as_ref().map_or(height_above_feet, |ground| (contact.point - ground.point).dot(up));
        let max_height = (1.5 * settings.max_step_height()).min(vertical_radius * MAX_STEP_FRACTION);
        if rise.min(height_above_feet) > settings.max_step_height() + SKIN_WIDTH * vertical_radius
            || height_above_feet > max_height
        {
            return false;
        }
        // An edge is a step only if a short downward ray just behind it finds a walkable tread.
        direction(project_onto_plane(-contact.normal, up)).is_some_and(|inwards| {
            let tread = colliders.cast_segment(
                contact.point + (inwards + up * 2.0) * TREAD_PROBE_DISTANCE * vertical_radius,
                -up * 4.0 * TREAD_PROBE_DISTANCE * vertical_radius,
            );
            tread.is_some_and(|tread| tread.normal().dot(up) >= SLOPE_LIMIT_COSINE)
        })
    }

    /// Makes `contact` the ground under the body. Landing, or stepping onto another node, is recorded as a hit.
    fn stand(&mut self, settings: &ControllerSettings, contact: &Contact) {
        let previous_node = self.ground.take().and_then(|ground| ground.node?.upgrade());
        if previous_node != contact.triangle_hit.node {
            self.record_hit(contact);
        }
        // At the edge of a step the triangle may be the riser.
        let face_normal = contact.triangle_hit.normal();
        let normal = if face_normal.dot(settings.up()) >= SLOPE_LIMIT_COSINE { face_normal } else { contact.normal };
        let node = contact.triangle_hit.node.as_ref().map(SceneNode::downgrade);
        let ground = GroundContact { point: contact.point, normal, node };
        self.vertical_speed = 0.0;
        self.ground = Some(ground);
    }

    /// Adds `contact` to `hits`, unless its triangle is there already.
    fn record_hit(&mut self, contact: &Contact) {
        let hit = contact.to_hit();
        let is_same = |old: &Hit| (&old.node, old.buffer, old.triangle) == (&hit.node, hit.buffer, hit.triangle);
        if !self.hits.iter().any(is_same) {
            self.hits.push(hit);
        }
    }
}

/// `vector` without its component along the unit vector `normal`.
fn project_onto_plane(vector: DVec3, normal: DVec3) -> DVec3 {
    vector - normal * normal.dot(vector)
}

/// `displacement` without the component that points into the plane whose unit normal is `normal`.
fn clip_against_plane(displacement: DVec3, normal: DVec3) -> DVec3 {
    displacement - normal * normal.dot(displacement).min(0.0)
}
