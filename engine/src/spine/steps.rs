//! The order in which bones are computed and constraints run. It changes only with the outfit.

use super::data::{Action, Body, Constraint, Points, SkeletonData};
use super::outfit::Outfit;
use super::version::Ordering;

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// With whether its drive is put on it, which must not undo what a constraint has done.
    Bone(u32, bool),
    Constraint(u32),
    /// Finds local values for a bone that a constraint has moved.
    Recover(u32),
}

struct Planner<'a> {
    data: &'a SkeletonData,
    is_active: &'a [bool],
    is_fresh: Vec<bool>,
    is_constrained: Vec<bool>,
    steps: Vec<Step>,
}

pub(super) fn plan(data: &SkeletonData, outfit: &Outfit) -> Vec<Step> {
    let (is_fresh, is_constrained) = (vec![false; data.bones.len()], vec![false; data.bones.len()]);
    let mut planner = Planner { data, is_active: &outfit.active_bones, is_fresh, is_constrained, steps: Vec::new() };
    let mut constraints: Vec<_> =
        (0..data.constraints.len()).filter(|&index| outfit.active_constraints[index]).collect();
    match data.rules.ordering {
        Ordering::Eager => {
            planner.need_all();
            constraints.into_iter().for_each(|index| planner.add_eagerly(index));
        }
        Ordering::OnDemand => {
            constraints.sort_by_key(|&index| data.constraints[index].order);
            constraints.into_iter().for_each(|index| planner.add_on_demand(index));
            planner.need_all();
        }
    }
    planner.steps.shrink_to_fit();
    planner.steps
}

impl Planner<'_> {
    fn need_all(&mut self) {
        (0..self.data.bones.len()).for_each(|bone| self.need(bone));
    }

    fn need(&mut self, bone: usize) {
        let first = self.steps.len();
        for bone in std::iter::successors(Some(bone), |&bone| self.data.bones[bone].parent) {
            if !self.is_active[bone] || std::mem::replace(&mut self.is_fresh[bone], true) {
                break;
            }
            self.steps.push(Step::Bone(bone as u32, self.data.rules.steps_start_afresh || !self.is_constrained[bone]));
        }
        self.steps[first..].reverse();
    }

    /// For each bone, whether it is one of `tops` or below one.
    fn families_of(&self, tops: &[usize]) -> Vec<bool> {
        let mut is_in = vec![false; self.data.bones.len()];
        tops.iter().for_each(|&top| is_in[top] = true);
        for (index, bone) in self.data.bones.iter().enumerate() {
            is_in[index] |= bone.parent.is_some_and(|parent| is_in[parent]);
        }
        is_in
    }

    fn add_constraint(&mut self, index: usize) {
        self.steps.push(Step::Constraint(index as u32));
        self.data.constraints[index].bones.iter().for_each(|&bone| self.is_constrained[bone] = true);
    }

    fn add_eagerly(&mut self, index: usize) {
        let constraint = &self.data.constraints[index];
        self.add_constraint(index);
        let moved = self
            .families_of(&constraint.bones)
            .into_iter()
            .enumerate()
            .filter(|&(bone, is_in)| is_in && self.is_active[bone]);
        self.steps.extend(moved.map(|(bone, _)| {
            let keeps_its_place = constraint.edits_world() && constraint.bones.contains(&bone);
            if keeps_its_place {
                Step::Recover(bone as u32)
            } else {
                Step::Bone(bone as u32, !self.is_constrained[bone])
            }
        }));
    }

    fn add_on_demand(&mut self, index: usize) {
        let constraint = &self.data.constraints[index];
        self.inputs_of(constraint).into_iter().for_each(|bone| self.need(bone));
        self.add_constraint(index);
        let tops = if let Action::Ik { .. } = constraint.action { &constraint.bones[..1] } else { &constraint.bones };
        self.families_of(tops).into_iter().zip(&mut self.is_fresh).for_each(|(is_in, is_fresh)| *is_fresh &= !is_in);
        constraint.bones.iter().for_each(|&bone| self.is_fresh[bone] = true);
    }

    fn inputs_of(&self, constraint: &Constraint) -> Vec<usize> {
        let (data, bones) = (self.data, constraint.bones.iter().copied());
        let computes_its_own = data.rules.steps_start_afresh;
        match &constraint.action {
            Action::Ik { target, .. } => {
                [*target].into_iter().chain(bones.take(if computes_its_own { 1 } else { 2 })).collect()
            }
            Action::Transform(transform) if transform.writes_local && computes_its_own => {
                [transform.source].into_iter().chain(bones.filter_map(|bone| data.bones[bone].parent)).collect()
            }
            Action::Transform(transform) => [transform.source].into_iter().chain(bones).collect(),
            Action::Path(path) => {
                let bodies = data.attachments.iter().filter(|it| it.slot == path.slot).map(|it| &it.body);
                let carriers = bodies.flat_map(|body| match body {
                    Body::Path { points: Points::Weighted { influences, .. }, .. } => {
                        influences.iter().map(|it| it.bone as usize).collect()
                    }
                    Body::Path { .. } => vec![data.slots[path.slot].bone],
                    _ => Vec::new(),
                });
                carriers.chain(bones).collect()
            }
            Action::Physics(_) | Action::Slider(_) => bones.collect(),
        }
    }
}
