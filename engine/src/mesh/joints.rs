//! What a program can ask a mesh about its skeleton.

use super::Mesh;
use crate::animation::JointTransform;

/// Joints are numbered from 0, each parent before its children. An MD3 tag counts as a joint.
impl Mesh {
    /// The number of joints, named or not.
    pub fn joint_count(&self) -> usize {
        self.rig().map_or(0, |rig| rig.data.joints.len())
    }

    /// The index of the first joint with this name.
    pub fn joint_index(&self, name: &str) -> Option<usize> {
        self.rig()?.joint_named(name)
    }

    /// A joint's name, which may be empty. `None` if there is no such joint.
    pub fn joint_name(&self, joint: usize) -> Option<&str> {
        Some(&self.rig()?.data.joints.get(joint)?.name)
    }

    /// The index of a joint's parent. `None` for a root, or if there is no such joint.
    pub fn joint_parent(&self, joint: usize) -> Option<usize> {
        self.rig()?.data.joints.get(joint)?.parent
    }

    /// A joint's transform relative to its parent, in the rest pose. `None` if there is no such joint.
    #[doc(alias = "bind_pose")]
    pub fn joint_rest(&self, joint: usize) -> Option<JointTransform> {
        let rest = self.rig()?.skin.hierarchy.rest_locals();
        if joint < self.joint_count() { Some(rest.joint_transform(joint)) } else { None }
    }
}
