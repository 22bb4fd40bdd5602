//! A layer's mask by the names of its joints, so that it still fits a later export that has other joints.

use std::collections::HashMap;

use crate::base::{Error, ErrorKind, Result};
use crate::mesh::JointData;

pub(crate) struct StoredMask {
    /// The weight of each joint that has no parent and is not among the `branches`.
    pub(crate) top_weight: f32,
    /// Every other joint has the weight of its parent.
    pub(crate) branches: Vec<StoredMaskBranch>,
}

/// A joint at which a mask's weight changes.
pub(crate) struct StoredMaskBranch {
    pub(crate) joint: String,
    /// Tells joints of one name apart.
    pub(crate) index: usize,
    pub(crate) weight: f32,
}

impl StoredMask {
    /// `weights` has one for each of `joints`.
    pub(super) fn new(weights: &[f32], joints: &[JointData]) -> Self {
        // A mask starts out as all 0 or all 1, which most of the joints at the top still show.
        let top_weights = || joints.iter().zip(weights).filter(|(joint, _)| joint.parent.is_none());
        let full_count = top_weights().filter(|&(_, &weight)| weight == 1.0).count();
        let top_weight = if 2 * full_count > top_weights().count() { 1.0 } else { 0.0 };
        let mut branches = Vec::new();
        for (index, (joint, &weight)) in joints.iter().zip(weights).enumerate() {
            if weight != joint.parent.map_or(top_weight, |parent| weights[parent]) {
                branches.push(StoredMaskBranch { joint: joint.name.clone(), index, weight });
            }
        }
        Self { top_weight, branches }
    }

    /// A weight from 0 to 1 for each of `joints`.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound) if the joint of a branch is not there.
    pub(super) fn weights(&self, joints: &[JointData]) -> Result<Vec<f32>> {
        let index_by_name: HashMap<&str, usize> =
            joints.iter().enumerate().rev().map(|(index, joint)| (&*joint.name, index)).collect();
        let mut branch_weights = vec![None; joints.len()];
        for StoredMaskBranch { joint, index, weight } in &self.branches {
            let has_kept_index = joints.get(*index).is_some_and(|found| found.name == *joint);
            let Some(&index) = (if has_kept_index { Some(index) } else { index_by_name.get(&**joint) }) else {
                return Err(Error::new(ErrorKind::NotFound, format!("a mask's joint {joint:?} is not in the mesh")));
            };
            branch_weights[index] = Some(*weight);
        }
        let mut weights: Vec<f32> = Vec::with_capacity(joints.len());
        for (joint, own) in joints.iter().zip(branch_weights) {
            let inherited = joint.parent.map_or(self.top_weight, |parent| weights[parent]);
            weights.push(own.unwrap_or(inherited).clamp(0.0, 1.0));
        }
        Ok(weights)
    }
}
