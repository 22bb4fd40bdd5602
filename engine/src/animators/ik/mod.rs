//! The animators that apply inverse kinematics to an animated mesh, after its clips.
//!
//! They keep nothing from frame to frame, and use only the public `edit_pose`. They hold joints by name, so one of
//! them can serve nodes of different meshes.

mod foot_placement;
mod joint_look_at;
mod target;
mod two_bone;

pub use foot_placement::FootPlacement;
pub use joint_look_at::JointLookAt;
pub use target::IkTarget;
pub use two_bone::TwoBoneIk;

use crate::base::{Error, ErrorKind, Result};
use crate::nodes::AnimatedMeshNode;

/// Checks that `end` is a joint with a parent and a grandparent.
fn require_limb(node: &AnimatedMeshNode, end: &str) -> Result<()> {
    let mesh = node.mesh();
    let middle = mesh.joint_parent(node.require_joint(end)?);
    if middle.and_then(|middle| mesh.joint_parent(middle)).is_none() {
        let cause = format!("the joint {end:?} needs a parent and a grandparent to be the end of a limb");
        return Err(Error::new(ErrorKind::InvalidCall, cause).in_file(mesh.debug_name()));
    }
    Ok(())
}

/// Implements `with_weight`, `set_weight` and `weight` for the animator `$name`, which has a field `weight: f32`.
macro_rules! weight_methods {
    ($name:literal) => {
        /// Sets how much of the solution is applied: 0 leaves the clips' pose, and 1, the default, applies all of it.
        #[must_use]
        pub fn with_weight(mut self, weight: f32) -> Self {
            self.set_weight(weight);
            self
        }

        /// As [`with_weight`](Self::with_weight), for an animator that is running.
        pub fn set_weight(&mut self, weight: f32) {
            if $crate::base::check_finite(concat!($name, "::set_weight"), &weight) {
                self.weight = weight.clamp(0.0, 1.0);
            }
        }

        /// How much of the solution is applied, from 0 to 1.
        pub fn weight(&self) -> f32 {
            self.weight
        }
    };
}
use weight_methods;
