//! The update order: the sequence in which bones are computed and constraints run. It changes only with the skins.

use std::iter::once;

use super::data::{AttachmentContent, Constraint, ConstraintSettings, SkeletonData, Vertices};
use super::skins::SkinState;
use super::version::UpdateOrder;

#[derive(Clone, Copy)]
pub(super) enum SolveStep {
    /// Computes a bone's world transform. `applies_drive` is false where the bone's drive would undo an earlier
    /// constraint.
    Bone {
        bone: u32,
        applies_drive: bool,
    },
    Constraint {
        index: u32,
    },
    /// Recovers the local transform of a bone whose world transform a constraint has edited.
    Recover {
        bone: u32,
    },
}

struct OrderBuilder<'a> {
    data: &'a SkeletonData,
    is_active: &'a [bool],
    /// For each bone, whether its world transform is valid after the steps so far.
    is_up_to_date: Vec<bool>,
    /// For each bone, whether a constraint among the steps so far moves it.
    is_constrained: Vec<bool>,
    steps: Vec<SolveStep>,
}

pub(super) fn build_update_order(data: &SkeletonData, skin_state: &SkinState) -> Vec<SolveStep> {
    let mut builder = OrderBuilder {
        data,
        is_active: &skin_state.active_bones,
        is_up_to_date: vec![false; data.bones.len()],
        is_constrained: vec![false; data.bones.len()],
        steps: Vec::new(),
    };
    let mut constraints: Vec<_> =
        (0..data.constraints.len()).filter(|&index| skin_state.active_constraints[index]).collect();
    match data.rules.update_order {
        UpdateOrder::Eager => {
            builder.require_all_bones();
            for index in constraints {
                builder.add_eagerly(index);
            }
        }
        UpdateOrder::OnDemand => {
            constraints.sort_by_key(|&index| data.constraints[index].order);
            for index in constraints {
                builder.add_on_demand(index);
            }
            builder.require_all_bones();
        }
    }
    builder.steps.shrink_to_fit();
    builder.steps
}

impl OrderBuilder<'_> {
    fn require_all_bones(&mut self) {
        for bone in 0..self.data.bones.len() {
            self.require_bone(bone);
        }
    }

    /// Adds a step for `bone` and for each of its ancestors that is out of date, parents first.
    fn require_bone(&mut self, bone: usize) {
        let first_step = self.steps.len();
        for bone in std::iter::successors(Some(bone), |&bone| self.data.bones[bone].parent) {
            if !self.is_active[bone] || self.is_up_to_date[bone] {
                break;
            }
            self.is_up_to_date[bone] = true;
            let applies_drive = self.data.rules.bone_steps_reset_applied || !self.is_constrained[bone];
            self.steps.push(SolveStep::Bone { bone: bone as u32, applies_drive });
        }
        self.steps[first_step..].reverse();
    }

    /// For each bone, whether it is one of `roots` or a descendant of one.
    fn subtree_mask(&self, roots: &[usize]) -> Vec<bool> {
        let mut mask = vec![false; self.data.bones.len()];
        for &root in roots {
            mask[root] = true;
        }
        for (index, bone) in self.data.bones.iter().enumerate() {
            mask[index] |= bone.parent.is_some_and(|parent| mask[parent]);
        }
        mask
    }

    fn add_constraint(&mut self, index: usize) {
        self.steps.push(SolveStep::Constraint { index: index as u32 });
        for &bone in &self.data.constraints[index].bones {
            self.is_constrained[bone] = true;
        }
    }

    /// Adds a constraint, followed by a step for every bone that it affects.
    fn add_eagerly(&mut self, index: usize) {
        let constraint = &self.data.constraints[index];
        self.add_constraint(index);
        for (bone, is_affected) in self.subtree_mask(&constraint.bones).into_iter().enumerate() {
            if !is_affected || !self.is_active[bone] {
                continue;
            }
            if constraint.edits_world() && constraint.bones.contains(&bone) {
                self.steps.push(SolveStep::Recover { bone: bone as u32 });
            } else {
                self.steps.push(SolveStep::Bone { bone: bone as u32, applies_drive: !self.is_constrained[bone] });
            }
        }
    }

    /// Adds the bones that a constraint reads and then the constraint, and marks the bones below it as out of date.
    fn add_on_demand(&mut self, index: usize) {
        let constraint = &self.data.constraints[index];
        for bone in self.input_bones(constraint) {
            self.require_bone(bone);
        }
        self.add_constraint(index);
        let roots = match constraint.settings {
            ConstraintSettings::Ik { .. } => &constraint.bones[..1],
            _ => &constraint.bones,
        };
        for (is_affected, is_up_to_date) in self.subtree_mask(roots).into_iter().zip(&mut self.is_up_to_date) {
            *is_up_to_date &= !is_affected;
        }
        for &bone in &constraint.bones {
            self.is_up_to_date[bone] = true;
        }
    }

    /// The bones whose world transforms must be computed before `constraint` runs, in order.
    fn input_bones(&self, constraint: &Constraint) -> Vec<usize> {
        let data = self.data;
        let constrained = constraint.bones.iter().copied();
        let updates_own_bones = data.rules.bone_steps_reset_applied;
        match &constraint.settings {
            ConstraintSettings::Ik { target, .. } => {
                once(*target).chain(constrained.take(if updates_own_bones { 1 } else { 2 })).collect()
            }
            ConstraintSettings::Transform(transform) if transform.writes_local && updates_own_bones => {
                once(transform.source).chain(constrained.filter_map(|bone| data.bones[bone].parent)).collect()
            }
            ConstraintSettings::Transform(transform) => once(transform.source).chain(constrained).collect(),
            ConstraintSettings::Path(path) => {
                // The slot may show any of its paths, so the bones of all of them are needed.
                let mut inputs = Vec::new();
                for attachment in data.attachments.iter().filter(|attachment| attachment.slot == path.slot) {
                    match &attachment.content {
                        AttachmentContent::Path { vertices: Vertices::Weighted { influences, .. }, .. } => {
                            inputs.extend(influences.iter().map(|influence| influence.bone as usize));
                        }
                        AttachmentContent::Path { .. } => inputs.push(data.slots[path.slot].bone),
                        _ => {}
                    }
                }
                inputs.extend(constrained);
                inputs
            }
            ConstraintSettings::Physics(_) | ConstraintSettings::Slider(_) => constrained.collect(),
        }
    }
}
