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

use crate::base::{Error, ErrorKind, Result, check_finite};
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

/// Stores `weight`, clamped to between 0 and 1, or warns in the name of `setter` if it is not finite.
fn store_weight(setter: &str, stored: &mut f32, weight: f32) {
    if check_finite(setter, &weight) {
        *stored = weight.clamp(0.0, 1.0);
    }
}
