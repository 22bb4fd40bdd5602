//! Computing world transforms from a pose, by running bones and constraints in the update order.
//!
//! Solving never changes the pose, so it can be repeated within a frame.

use super::bone::{BoneTransform, LocalTransform, UnskewedTransform};
use super::constraints::{self, PathScratch, PhysicsState};
use super::data::{ConstraintKind, ConstraintSettings, SkeletonContent};
use super::pose::Pose;
use super::skins::SkinState;
use super::solver_bones::{BoneDrive, DrivenBone, SolverBones};
use super::update_order::{SolveStep, build_update_order};

/// One skeleton's world transforms, and the state and buffers that computing them needs.
#[derive(Clone, Default)]
pub(super) struct Solver {
    pub(super) world: Vec<BoneTransform>,
    /// Sorted by bone.
    drives: Vec<DrivenBone>,
    /// Indexed by constraint. Empty if the skeleton has no physics constraint.
    pub(super) physics: Vec<PhysicsState>,
    /// A copy of the pose with this frame's sliders applied. `None` if the skeleton has no slider.
    pub(super) slider_pose: Option<Pose>,
    update_order: Vec<SolveStep>,
    // `SolverBones` describes the next three.
    applied: Vec<LocalTransform>,
    is_applied_stale: Vec<bool>,
    unskewed: Vec<UnskewedTransform>,
    path_scratch: PathScratch,
}

impl Solver {
    pub(super) fn new(data: &SkeletonContent) -> Self {
        let bone_count = data.bones.len();
        let has = |kind| data.constraints.iter().any(|constraint| constraint.kind() == kind);
        let physics_count = if data.has_physics { data.constraints.len() } else { 0 };
        let unskewed_count = if data.rules.bones_never_skew { bone_count } else { 0 };
        Self {
            world: vec![BoneTransform::IDENTITY; bone_count],
            physics: vec![PhysicsState::default(); physics_count],
            slider_pose: has(ConstraintKind::Slider).then(Pose::default),
            is_applied_stale: vec![false; bone_count],
            unskewed: vec![UnskewedTransform::IDENTITY; unskewed_count],
            ..Self::default()
        }
    }

    pub(super) fn set_drive(&mut self, bone: usize, drive: Option<BoneDrive>) {
        match (self.drives.binary_search_by_key(&bone, |driven| driven.bone), drive) {
            (Ok(index), Some(drive)) => self.drives[index].drive = drive,
            (Ok(index), None) => _ = self.drives.remove(index),
            (Err(index), Some(drive)) => self.drives.insert(index, DrivenBone { bone, drive }),
            (Err(_), None) => {}
        }
    }

    /// Call this whenever the active bones or constraints have changed.
    pub(super) fn rebuild_update_order(&mut self, data: &SkeletonContent, skin_state: &SkinState) {
        self.update_order = build_update_order(data, skin_state);
    }

    /// Computes `world` from `pose`. The physics state advances only if `is_new_frame`, so that solving again after an
    /// edit does not disturb the simulation.
    pub(super) fn solve(&mut self, data: &SkeletonContent, skin_state: &SkinState, pose: &Pose, is_new_frame: bool) {
        let Self {
            world,
            drives,
            physics,
            slider_pose,
            update_order,
            applied,
            is_applied_stale,
            unskewed,
            path_scratch,
        } = self;
        applied.clone_from(&pose.bones);
        is_applied_stale.fill(false);
        if let Some(slider_pose) = slider_pose {
            slider_pose.copy_from(pose);
        }
        let mut bones = SolverBones {
            data,
            rules: &data.rules,
            animated: &pose.bones,
            applied,
            world,
            unskewed,
            is_applied_stale,
            drives,
        };
        for &step in &*update_order {
            match step {
                SolveStep::Bone { bone, applies_drive } => bones.update(bone as usize, applies_drive),
                SolveStep::Recover { bone } => bones.recover(bone as usize),
                SolveStep::Constraint { index } => {
                    let index = index as usize;
                    let constraint = &data.constraints[index];
                    let constrained = &*constraint.bones;
                    let current_pose = slider_pose.as_ref().unwrap_or(pose);
                    let constraint_pose = current_pose.constraints[index];
                    match &constraint.settings {
                        &ConstraintSettings::Ik { target, scale_y_mode } => {
                            constraints::solve_ik(&mut bones, constrained, target, scale_y_mode, &constraint_pose)
                        }
                        ConstraintSettings::Transform(transform) => {
                            transform.solve(&mut bones, constrained, &constraint_pose)
                        }
                        ConstraintSettings::Path(path) => {
                            let slot = &current_pose.slots[path.slot];
                            path.solve(&mut bones, constrained, &constraint_pose, slot, path_scratch);
                        }
                        ConstraintSettings::Physics(settings) => {
                            let mut state = physics[index].clone();
                            settings.solve(&mut bones, constrained[0], &constraint_pose, &mut state);
                            if is_new_frame {
                                physics[index] = state;
                            }
                        }
                        ConstraintSettings::Slider(slider) => {
                            if let Some(slider_pose) = slider_pose {
                                slider.solve(&mut bones, &constraint_pose, slider_pose, skin_state);
                            }
                        }
                    }
                }
            }
        }
    }
}
