//! Inverse kinematics on a [`LocalPose`]: a two-bone limb that reaches for a point, and a joint that looks at one.
//!
//! Points are in the model's space. The solvers change only rotations, so bones keep their lengths. They are exact
//! under mirrored and evenly scaled parents, and approximate under unevenly scaled ones.

use cgmath::{InnerSpace, Matrix3, Rad, Rotation3, SquareMatrix};

use super::{JointHierarchy, JointTransform, LocalPose, unit_rotation};
use crate::base::{Quat, Vec3, perpendicular_to, try_normalize};

/// Two unit vectors whose cross product is shorter than this count as parallel, because rounding decides its direction.
const MIN_SINE: f32 = 1e-4;

/// A pose with its skeleton. Joint indices are not checked.
pub(crate) struct IkSolver<'a> {
    pub(crate) hierarchy: &'a JointHierarchy,
    pub(crate) pose: &'a mut LocalPose,
}

/// The three joints of a limb, such as hip, knee and ankle.
#[derive(Clone, Copy)]
struct Limb {
    root: usize,
    middle: usize,
    end: usize,
}

impl IkSolver<'_> {
    /// Turns the parent and the grandparent of `end`, so that `end` comes as near to `target` as the limb allows. The
    /// middle joint points towards `pole`. A `weight` below 1 blends the two rotations with the earlier ones.
    pub(crate) fn reach_with_two_bones(&mut self, end: usize, target: Vec3, pole: Option<Vec3>, weight: f32) {
        let Some(middle) = self.parent_joint(end) else { return };
        let Some(root) = self.parent_joint(middle) else { return };
        let limb = Limb { root, middle, end };
        let root_before = self.pose.joint_transform(root).rotation;
        let middle_before = self.pose.joint_transform(middle).rotation;

        let origin = self.model_position(root);
        let to_target = target - origin;
        self.bend_limb(limb, to_target.magnitude(), pole.map_or(to_target, |pole| pole - origin));
        self.swing(root, self.model_position(end) - origin, to_target, f32::INFINITY);
        if let Some(pole) = pole
            && let Some(axis) = try_normalize(to_target)
        {
            self.twist(root, axis, self.model_position(middle) - origin, pole - origin);
        }

        self.apply_weight(root, root_before, weight);
        self.apply_weight(middle, middle_before, weight);
    }

    /// Turns `joint` by the shortest arc, of at most `max_radians`, so that its own axis `forward` points at `target`.
    pub(crate) fn aim_joint(&mut self, joint: usize, forward: Vec3, target: Vec3, max_radians: f32, weight: f32) {
        let before = self.pose.joint_transform(joint).rotation;
        let to_model = self.hierarchy.joint_to_model(self.pose, joint);
        self.swing(joint, (to_model * forward.extend(0.0)).truncate(), target - to_model.w.truncate(), max_radians);
        self.apply_weight(joint, before, weight);
    }

    /// Opens or closes the middle joint until the limb's end is `distance` from its root. The joint keeps the plane
    /// that it is bent in. A straight limb has no such plane, and bends so that its middle moves towards `bend_hint`.
    fn bend_limb(&mut self, limb: Limb, distance: f32, bend_hint: Vec3) {
        let middle = self.model_position(limb.middle);
        let upper = self.model_position(limb.root) - middle;
        let lower = self.model_position(limb.end) - middle;
        let Some(upper_direction) = try_normalize(upper) else { return };
        let Some(lower_direction) = try_normalize(lower) else { return };
        let hinge = normal_between(upper, lower)
            .or_else(|| normal_between(bend_hint, upper))
            .unwrap_or_else(|| perpendicular_to(upper_direction));

        // The law of cosines. Clamping leaves the limb straight or folded if the distance is out of its range.
        let cosine = (upper.magnitude2() + lower.magnitude2() - distance * distance)
            / (2.0 * upper.magnitude() * lower.magnitude());
        let present_angle = upper_direction.angle(lower_direction);
        self.rotate_in_model_space(limb.middle, hinge, Rad(cosine.clamp(-1.0, 1.0).acos()) - present_angle);
    }

    /// Turns `joint` by the shortest arc, of at most `max_radians`, that takes the direction `from` to `to`.
    fn swing(&mut self, joint: usize, from: Vec3, to: Vec3, max_radians: f32) {
        let Some(from) = try_normalize(from) else { return };
        let Some(to) = try_normalize(to) else { return };
        let axis = if from.dot(to) > 0.0 {
            from.cross(to)
        } else {
            // Between opposite directions every axis gives a shortest arc. The most upright one turns a head sideways.
            let upright = normal_between(from, Vec3::unit_y()).map(|side| side.cross(from));
            normal_between(from, to).or(upright).unwrap_or_else(|| perpendicular_to(from))
        };
        self.rotate_in_model_space(joint, axis, Rad(from.angle(to).0.min(max_radians)));
    }

    /// Turns `joint` about the unit vector `axis`, until the direction `from` is on the same side of the axis as `to`.
    fn twist(&mut self, joint: usize, axis: Vec3, from: Vec3, to: Vec3) {
        if let Some(from) = normal_between(axis, from)
            && let Some(to) = normal_between(axis, to)
        {
            self.rotate_in_model_space(joint, axis, Rad(axis.dot(from.cross(to)).atan2(from.dot(to))));
        }
    }

    /// Does nothing if the axis is zero, the angle is not finite, or a parent's scale is zero.
    fn rotate_in_model_space(&mut self, joint: usize, axis: Vec3, angle: Rad<f32>) {
        let parent_axes = self.parent_joint(joint).map_or(Matrix3::identity(), |parent| {
            let to_model = self.hierarchy.joint_to_model(self.pose, parent);
            Matrix3::from_cols(to_model.x.truncate(), to_model.y.truncate(), to_model.z.truncate())
        });
        // Under a mirrored parent, the same turn has the opposite sense.
        let angle = angle * parent_axes.determinant().signum();
        if let Some(to_parent) = parent_axes.invert()
            && let Some(axis) = try_normalize(to_parent * axis)
            && angle.0.is_finite()
        {
            let local = self.pose.joint_transform(joint);
            let rotation = unit_rotation(Quat::from_axis_angle(axis, angle) * local.rotation);
            self.pose.set_joint_transform(joint, JointTransform { rotation, ..local });
        }
    }

    fn apply_weight(&mut self, joint: usize, unsolved: Quat, weight: f32) {
        if weight < 1.0 {
            let local = self.pose.joint_transform(joint);
            let rotation = unit_rotation(unsolved.slerp(local.rotation, weight));
            self.pose.set_joint_transform(joint, JointTransform { rotation, ..local });
        }
    }

    fn parent_joint(&self, joint: usize) -> Option<usize> {
        self.hierarchy.hierarchy_joints()[joint].parent
    }

    fn model_position(&self, joint: usize) -> Vec3 {
        self.hierarchy.joint_to_model(self.pose, joint).w.truncate()
    }
}

/// The unit vector along `a × b`, or `None` if the two are parallel or one is zero.
fn normal_between(a: Vec3, b: Vec3) -> Option<Vec3> {
    let normal = try_normalize(a)?.cross(try_normalize(b)?);
    if normal.magnitude() < MIN_SINE { None } else { Some(normal.normalize()) }
}
