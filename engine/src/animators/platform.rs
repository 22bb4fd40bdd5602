//! How the node that a body stands on has moved since the body last looked.

use std::iter::successors;

use cgmath::{InnerSpace, Matrix4, Quaternion, Rad, Rotation3, SquareMatrix, Zero};

use crate::base::{Mat4, perpendicular_to};
use crate::collision::{DVec3, to_f32, to_f64};
use crate::scene::{SceneNode, WeakNode};

/// Remembers the transform of the ground that one body stands on, or last stood on.
#[derive(Default)]
pub(super) struct PlatformTracker {
    platform: Option<WeakNode>,
    /// The absolute transforms of the platform and then of each of its ancestors.
    transforms: Vec<Mat4>,
}

/// A platform's change of transform.
pub(super) struct PlatformMotion {
    /// The highest node that moved, of the platform and its ancestors. Its descendants moved with the body, as the
    /// railings of a ship do, so they are not in the way of the ride.
    pub(super) vehicle: SceneNode,
    /// Takes a point on the platform, in world space, from where it was to where it is.
    old_to_new: Matrix4<f64>,
}

/// A platform's linear and angular velocity, taken to be steady. Times are in seconds from the platform's present pose.
///
/// A point of a turning platform goes along an arc. The chord of a frame's arc has another direction at each frame
/// rate, and the velocity that this gives does not.
pub(super) struct Twist {
    vehicle: WeakNode,
    /// The vehicle's origin in world space.
    pivot: DVec3,
    /// The velocity of the pivot.
    linear: DVec3,
    /// The axis of the turn about the pivot, times its radians a second.
    pub(super) angular: DVec3,
}

impl Twist {
    /// How far the platform carries what is at `point` in `seconds`, which may be negative.
    pub(super) fn displacement(&self, point: DVec3, seconds: f64) -> DVec3 {
        self.linear * seconds + self.arm_after(point, seconds) - (point - self.pivot)
    }

    /// The velocity after `seconds` of the part of the platform that is now at `point`.
    pub(super) fn velocity(&self, point: DVec3, seconds: f64) -> DVec3 {
        self.linear + self.angular.cross(self.arm_after(point, seconds))
    }

    /// Whether `node` is the vehicle or one of its descendants.
    pub(super) fn moves(&self, node: &SceneNode) -> bool {
        self.vehicle.upgrade().is_some_and(|vehicle| self_and_ancestors(node).any(|ancestor| ancestor == vehicle))
    }

    fn arm_after(&self, point: DVec3, seconds: f64) -> DVec3 {
        let arm = point - self.pivot;
        let rate = self.angular.magnitude();
        if rate > 0.0 { Quaternion::from_axis_angle(self.angular / rate, Rad(rate * seconds)) * arm } else { arm }
    }
}

pub(super) fn self_and_ancestors(node: &SceneNode) -> impl Iterator<Item = SceneNode> + use<> {
    successors(Some(node.grab()), SceneNode::parent)
}

impl PlatformTracker {
    /// Measures from the present transform of `platform`.
    pub(super) fn watch(&mut self, platform: Option<&SceneNode>) {
        self.platform = platform.map(SceneNode::downgrade);
        self.transforms.clear();
        if let Some(platform) = platform {
            self.transforms.extend(self_and_ancestors(platform).map(|node| node.absolute_transform()));
        }
    }

    pub(super) fn is_watching(&self) -> bool {
        self.platform.is_some()
    }

    /// The motion since the previous call of this or of `watch`. `None` if the platform has not moved, or is gone.
    pub(super) fn take_motion(&mut self) -> Option<PlatformMotion> {
        let platform = self.platform.as_ref()?.upgrade()?;
        let old = *self.transforms.first()?;
        let new = platform.absolute_transform();
        if new == old {
            return None;
        }
        // Leaving the tree changes a node's absolute transform too, and is no movement.
        let was_relinked = self_and_ancestors(&platform).count() != self.transforms.len();
        let moved = self_and_ancestors(&platform).zip(&self.transforms);
        let vehicle = moved.take_while(|(node, old)| node.absolute_transform() != **old).map(|(node, _)| node).last();
        self.watch(Some(&platform));
        if was_relinked {
            return None;
        }
        let old = old.cast::<f64>()?;
        let new = new.cast::<f64>()?;
        let old_to_new = match old.invert() {
            Some(inverse) => new * inverse,
            // A plane may be scaled to 0 along its normal.
            None => Matrix4::from_translation((new.w - old.w).truncate()),
        };
        Some(PlatformMotion { vehicle: vehicle?, old_to_new })
    }
}

impl PlatformMotion {
    /// How far the platform has carried what was at `point`.
    pub(super) fn displacement_at(&self, point: DVec3) -> DVec3 {
        (self.old_to_new * point.extend(1.0)).truncate() - point
    }

    /// The steady motion that makes this change in `seconds`. It is exact at `point`, even if the platform was scaled.
    pub(super) fn twist(&self, point: DVec3, seconds: f64) -> Twist {
        let Matrix4 { x, y, z, .. } = self.old_to_new;
        let axis_times_sine = DVec3::new(y.z - z.y, z.x - x.z, x.y - y.x) / 2.0;
        let sine = axis_times_sine.magnitude();
        let angle = sine.atan2((x.x + y.y + z.z - 1.0) / 2.0);
        let angular = if sine > 0.0 { axis_times_sine * (angle / sine / seconds) } else { DVec3::zero() };
        let pivot = to_f64(self.vehicle.absolute_position());
        let turn = Twist { vehicle: self.vehicle.downgrade(), pivot, linear: DVec3::zero(), angular };
        let displacement = self.displacement_at(point);
        Twist { linear: (displacement + turn.displacement(point + displacement, -seconds)) / seconds, ..turn }
    }

    /// How far the platform has turned about the unit vector `up`, in radians. Tilting does not count.
    pub(super) fn turn_about(&self, up: DVec3) -> f64 {
        let first_axis = to_f64(perpendicular_to(to_f32(up)));
        let mut sine = 0.0;
        let mut cosine = 0.0;
        for axis in [first_axis, up.cross(first_axis)] {
            let turned = (self.old_to_new * axis.extend(0.0)).truncate();
            sine += up.dot(axis.cross(turned));
            cosine += axis.dot(turned);
        }
        sine.atan2(cosine)
    }
}
