//! A composed action as a flat list of parts, so that copying, dropping and reversing it never recurse.

use std::any::Any;

use super::composite::{Sequence, Spawn};
use super::from_animator::AnimatorLeaf;
use super::repeat::Repeat;
use super::task::PartId;
use super::wrappers::Wrapper;
use super::{Action, IAction};
use crate::scene::CloneMap;

/// An action and all the actions that it is composed of. Each of those is a part.
#[derive(Clone)]
pub(super) struct ActionTree {
    pub(super) parts: Vec<Part>,
    pub(super) root: PartId,
}

#[derive(Clone)]
pub(super) struct Part {
    pub(super) kind: PartKind,
    pub(super) children: Vec<PartId>,
    pub(super) duration_ms: f64,
    /// What it costs to catch up on one run of the part: the leaves that it plays, each weighted by its
    /// [`IAction::events_per_run`].
    pub(super) cost: u64,
}

#[derive(Clone)]
pub(super) enum PartKind {
    Leaf(Leaf),
    Sequence(Sequence),
    Spawn(Spawn),
    Repeat(Repeat),
    Wrapper(Wrapper),
}

pub(super) struct Leaf(pub(super) Box<dyn IAction>);

impl Clone for Leaf {
    fn clone(&self) -> Self {
        Self(self.0.create_clone())
    }
}

impl ActionTree {
    pub(super) fn leaf(action: Box<dyn IAction>) -> Self {
        // `max` also turns NaN into 0.
        let duration_ms = action.duration_ms().max(0.0);
        let cost = action.events_per_run().max(1).into();
        let leaf = Part { kind: PartKind::Leaf(Leaf(action)), children: Vec::new(), duration_ms, cost };
        Self { parts: vec![leaf], root: 0 }
    }

    /// A tree whose root is a new part over `children`.
    pub(super) fn composite(kind: PartKind, duration_ms: f64, mut children: Vec<Self>) -> Self {
        let children_cost = children.iter().map(|child| child.root_part().cost).fold(0, u64::saturating_add);
        let iterations = if let PartKind::Repeat(repeat) = &kind { repeat.times.unwrap_or(1) } else { 1 };
        let cost = children_cost.max(1).saturating_mul(iterations.into());

        // The largest child's parts stay where they are, or wrapping a long chain step by step would be quadratic.
        let largest = children.iter_mut().max_by_key(|child| child.parts.len());
        let parts = largest.map(|child| std::mem::take(&mut child.parts)).unwrap_or_default();
        let mut tree = Self { parts, root: 0 };
        let child_id = |child: Self| if child.parts.is_empty() { child.root } else { tree.append(child) };
        let children = children.into_iter().map(child_id).collect();
        tree.root = tree.parts.len();
        tree.parts.push(Part { kind, children, duration_ms, cost });
        tree
    }

    /// Moves the parts of `other` into this tree, and returns the new index of its root.
    pub(super) fn append(&mut self, other: Self) -> PartId {
        let offset = self.parts.len();
        for mut part in other.parts {
            for child in &mut part.children {
                *child += offset;
            }
            self.parts.push(part);
        }
        other.root + offset
    }

    pub(super) fn remap_nodes(&mut self, map: &CloneMap) {
        for part in &mut self.parts {
            match &mut part.kind {
                PartKind::Leaf(Leaf(action)) => action.remap_nodes(map),
                PartKind::Wrapper(Wrapper::Target(target)) => map.remap(target),
                PartKind::Wrapper(Wrapper::Ease(_) | Wrapper::Speed(_) | Wrapper::Backwards)
                | PartKind::Sequence(_)
                | PartKind::Spawn(_)
                | PartKind::Repeat(_) => {}
            }
        }
    }

    /// The leaves that [`Action::from_animator`] made.
    pub(super) fn animator_leaves(&self) -> impl Iterator<Item = &AnimatorLeaf> {
        self.parts.iter().filter_map(|part| match &part.kind {
            PartKind::Leaf(Leaf(action)) => (&**action as &dyn Any).downcast_ref::<AnimatorLeaf>(),
            _ => None,
        })
    }

    pub(super) fn root_part(&self) -> &Part {
        &self.parts[self.root]
    }

    /// Builds the action that undoes this one, children before parents.
    pub(super) fn reversed(&self) -> Option<Action> {
        struct Visit {
            part: PartId,
            /// Whether to reverse the part. The parts below a `Backwards` wrapper are copied as they are.
            reverses: bool,
            /// Whether this is the second visit, at which the part's children are on top of `built`.
            has_built_children: bool,
        }
        let mut visits = vec![Visit { part: self.root, reverses: true, has_built_children: false }];
        let mut built: Vec<Action> = Vec::new();
        while let Some(visit) = visits.pop() {
            let part = &self.parts[visit.part];
            if visit.has_built_children {
                let children = built.split_off(built.len() - part.children.len());
                built.push(if visit.reverses { part.reversed(children)? } else { part.copied(children) });
                continue;
            }
            let reverses = visit.reverses && !matches!(part.kind, PartKind::Wrapper(Wrapper::Backwards));
            visits.push(Visit { has_built_children: true, ..visit });
            visits.extend(part.children.iter().rev().map(|&part| Visit { part, reverses, has_built_children: false }));
        }
        built.pop()
    }
}

impl Part {
    fn copied(&self, children: Vec<Action>) -> Action {
        Action::composite(self.kind.clone(), self.duration_ms, children)
    }

    fn reversed(&self, mut children: Vec<Action>) -> Option<Action> {
        match &self.kind {
            PartKind::Leaf(Leaf(action)) => action.reversed(),
            PartKind::Sequence(_) => Some(Action::sequence(children.into_iter().rev())),
            PartKind::Spawn(_) => {
                // Children that started together must end together.
                let padded = |child: Action| Action::wait(self.duration_ms - child.duration_ms()).then(child);
                self.duration_ms.is_finite().then(|| Action::spawn(children.into_iter().map(padded)))
            }
            PartKind::Repeat(repeat) => Some(children.pop()?.repeated(repeat.times)),
            PartKind::Wrapper(Wrapper::Backwards) => children.pop(),
            PartKind::Wrapper(Wrapper::Ease(ease)) => Some(children.pop()?.eased(ease.reversed())),
            PartKind::Wrapper(wrapper) => Some(children.pop()?.wrapped(wrapper.clone())),
        }
    }
}
