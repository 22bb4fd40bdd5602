//! The inverse kinematics of a [`Pose`], with checked arguments. `animation/pose/ik.rs` has the solvers.

use super::Pose;
use crate::animation::IkSolver;
use crate::base::{IntoVec3, Vec3, check_finite};

/// Points are in the mesh's space. A `weight` of 0 changes nothing, 1 applies the whole solution, and values between
/// blend the joints' rotations. An index that the mesh lacks is ignored. No [`solve`](Pose::solve) is needed before or
/// between these calls.
impl Pose {
    /// Bends a limb so that the joint `end`, such as a hand, comes as near to `target` as it can.
    ///
    /// The parent of `end` is the elbow or knee, and points towards `pole`. With no pole, the limb keeps the plane that
    /// it is bent in. Only the parent and the grandparent of `end` turn. Without a grandparent nothing changes.
    #[doc(alias = "inverse_kinematics")]
    pub fn two_bone_ik(&mut self, end: usize, target: impl IntoVec3, pole: Option<Vec3>, weight: f32) {
        const NAME: &str = "Pose::two_bone_ik";
        let target = target.into_vec3();
        if check_finite(NAME, &target)
            && pole.is_none_or(|pole| check_finite(NAME, &pole))
            && check_finite(NAME, &weight)
            && weight > 0.0
            && end < self.joint_count()
        {
            self.ik_solver().reach_with_two_bones(end, target, pole, weight);
        }
    }

    /// Turns a joint by the shortest arc, so that the axis `forward` of the joint's own space points at `target`. The
    /// joint turns by at most `max_degrees`.
    #[doc(alias = "aim")]
    pub fn joint_look_at(
        &mut self,
        joint: usize,
        forward: impl IntoVec3,
        target: impl IntoVec3,
        max_degrees: f32,
        weight: f32,
    ) {
        const NAME: &str = "Pose::joint_look_at";
        let forward = forward.into_vec3();
        let target = target.into_vec3();
        if check_finite(NAME, &forward)
            && check_finite(NAME, &target)
            && check_finite(NAME, &max_degrees)
            && check_finite(NAME, &weight)
            && weight > 0.0
            && joint < self.joint_count()
        {
            self.ik_solver().aim_joint(joint, forward, target, max_degrees.max(0.0).to_radians(), weight);
        }
    }

    fn ik_solver(&mut self) -> IkSolver<'_> {
        IkSolver { hierarchy: &self.buffers.skin.hierarchy, pose: &mut self.buffers.locals }
    }
}
