//! The update order: the sequence in which bones are computed and constraints run. It changes only with the skins.

use std::collections::BTreeSet;
use std::iter::once;

use rustc_hash::FxHashMap;

use super::data::{AttachmentContent, Constraint, ConstraintSettings, SkeletonContent, Vertices};
use super::skins::SkinState;
use super::subtrees::Subtrees;
use super::version::{Recovery, UpdateOrder};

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
    data: &'a SkeletonContent,
    is_active: &'a [bool],
    subtrees: Subtrees,
    /// For each slot that has paths, the bones of all of them, since the slot may show any.
    path_bones: FxHashMap<usize, Vec<usize>>,
    /// The positions in `subtrees` of the bones whose world transforms are valid after the steps so far. Outdating a
    /// subtree then costs only as much as the steps that had brought it up to date.
    up_to_date: BTreeSet<usize>,
    /// For each bone, whether a constraint among the steps so far moves it.
    is_constrained: Vec<bool>,
    steps: Vec<SolveStep>,
}

pub(super) fn build_update_order(data: &SkeletonContent, skin_state: &SkinState) -> Vec<SolveStep> {
    let mut builder = OrderBuilder {
        data,
        is_active: &skin_state.active_bones,
        subtrees: Subtrees::of(&data.bones),
        path_bones: path_bones_by_slot(data),
        up_to_date: BTreeSet::new(),
        is_constrained: vec![false; data.bones.len()],
        steps: Vec::new(),
    };
    let mut constraints: Vec<_> =
        (0..data.constraints.len()).filter(|&index| skin_state.active_constraints[index]).collect();
    match data.rules.update_order {
        UpdateOrder::Eager if data.rules.recovery == Recovery::Exact => {
            for index in constraints {
                builder.add_as_if_eagerly(index);
            }
            builder.require_all_bones();
        }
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
            if !self.is_active[bone] || !self.up_to_date.insert(self.subtrees.position(bone)) {
                break;
            }
            let applies_drive = self.data.rules.bone_steps_reset_applied || !self.is_constrained[bone];
            self.steps.push(SolveStep::Bone { bone: bone as u32, applies_drive });
        }
        self.steps[first_step..].reverse();
    }

    /// Marks `roots` and their descendants as out of date.
    fn outdate(&mut self, roots: &[usize]) {
        for &root in roots {
            while let Some(&position) = self.up_to_date.range(self.subtrees.span(root)).next() {
                self.up_to_date.remove(&position);
            }
        }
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
        let edited = world_edited_bones(constraint);
        for bone in self.subtrees.bones_under(&constraint.bones) {
            if !self.is_active[bone] {
                continue;
            }
            if edited.contains(&bone) {
                self.steps.push(SolveStep::Recover { bone: bone as u32 });
            } else {
                self.steps.push(SolveStep::Bone { bone: bone as u32, applies_drive: !self.is_constrained[bone] });
            }
        }
    }

    /// Gives the pose of `add_eagerly`, but puts off each bone's step until the bone is read. Otherwise a chain with a
    /// constraint on every link would cost the square of its length. Skipping a step is safe only where applied
    /// transforms are never stale, as under `Recovery::Exact`.
    fn add_as_if_eagerly(&mut self, index: usize) {
        let constraint = &self.data.constraints[index];
        let other_input = match &constraint.settings {
            ConstraintSettings::Path(path) => Some(self.data.slots[path.slot].bone),
            ConstraintSettings::Slider(slider) => slider.bone_input.as_ref().map(|input| input.bone),
            _ => None,
        };
        for bone in self.input_bones(constraint).into_iter().chain(other_input) {
            self.require_bone(bone);
        }
        self.add_constraint(index);
        self.outdate(&constraint.bones);
        for bone in world_edited_bones(constraint) {
            if self.is_active[bone] {
                if let Some(parent) = self.data.bones[bone].parent {
                    self.require_bone(parent);
                }
                self.steps.push(SolveStep::Recover { bone: bone as u32 });
                self.up_to_date.insert(self.subtrees.position(bone));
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
        self.outdate(roots);
        self.up_to_date.extend(constraint.bones.iter().map(|&bone| self.subtrees.position(bone)));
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
                self.path_bones.get(&path.slot).into_iter().flatten().copied().chain(constrained).collect()
            }
            ConstraintSettings::Physics(_) | ConstraintSettings::Slider(_) => constrained.collect(),
        }
    }
}

/// The bones whose world transforms `constraint` sets, rather than their local ones.
fn world_edited_bones(constraint: &Constraint) -> BTreeSet<usize> {
    if constraint.edits_world() { constraint.bones.iter().copied().collect() } else { BTreeSet::new() }
}

/// The bones that the paths of each slot depend on, each once, in the order of their first use.
fn path_bones_by_slot(data: &SkeletonContent) -> FxHashMap<usize, Vec<usize>> {
    let mut path_bones: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for attachment in &data.attachments {
        let AttachmentContent::Path { vertices, .. } = &attachment.content else { continue };
        let bones = path_bones.entry(attachment.slot).or_default();
        match vertices {
            Vertices::Weighted { influences, .. } => {
                bones.extend(influences.iter().map(|influence| influence.bone as usize));
            }
            Vertices::Unweighted(_) => bones.push(data.slots[attachment.slot].bone),
        }
    }
    for bones in path_bones.values_mut() {
        let mut seen = BTreeSet::new();
        bones.retain(|&bone| seen.insert(bone));
    }
    path_bones
}
