//! What a node has for 2D, and the order in which a layer's nodes are painted.

use smallvec::SmallVec;

use super::bit_set::slots_in;
use super::{NONE, Slot, Store};
use crate::base::{Color, Rect, Vec2, vec2};
use crate::scene::lifecycle::Presence;
use crate::video::{BlendFunc, Stencil};

/// The stencil buffer has a bit for each.
const MOST_STENCILS: u8 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) struct Planar {
    pub(in crate::scene) anchor: Vec2,
    pub(in crate::scene) content_size: Vec2,
    pub(in crate::scene) normalized_position: Option<Vec2>,
    pub(in crate::scene) local_z: i32,
    /// Counts as its arrival among its siblings, if it is later than the real one.
    pub(in crate::scene) reordered: u64,
    pub(in crate::scene) global_z: f32,
    pub(in crate::scene) blend: BlendFunc,
    pub(in crate::scene) cascades_tint: bool,
    pub(in crate::scene) cascades_opacity: bool,
    pub(in crate::scene) is_content_visible: bool,
    /// Which bit of a camera's groups shows it, below 32; 0 for its parent's.
    pub(in crate::scene) group: u8,
    pub(in crate::scene) clips: bool,
    pub(in crate::scene) stencil: Option<Stencil>,
    pub(in crate::scene) presence: Presence,
}

impl Planar {
    pub(super) const BLANK: Self = Self {
        anchor: vec2(0.0, 0.0),
        content_size: vec2(0.0, 0.0),
        normalized_position: None,
        local_z: 0,
        reordered: 0,
        global_z: 0.0,
        blend: BlendFunc::NORMAL,
        cascades_tint: false,
        cascades_opacity: false,
        is_content_visible: true,
        group: 0,
        clips: false,
        stencil: None,
        presence: Presence::In,
    };

    #[inline]
    pub(in crate::scene) fn content_box(&self) -> Rect {
        let size = self.content_size;
        Rect::new(0.0 - self.anchor.x * size.x, 0.0 - self.anchor.y * size.y, size.x, size.y)
    }

    /// What its children inherit, if it is shown in `color`.
    fn cascade(&self, color: Color) -> Color {
        if self.cascades_tint { color } else { Color::WHITE }.with_alpha(if self.cascades_opacity {
            color.a
        } else {
            1.0
        })
    }
}

/// One thing to do as a layer is painted. A node's `arrival` tells whether its slot has changed hands since.
#[derive(Clone, Copy)]
pub(in crate::scene) enum Step {
    Paint { slot: Slot, arrival: u64, color: Color },
    BeginGroup(Slot),
    BeginMask(Stencil),
    EndMask(Stencil),
    EndGroup,
}

/// What a node hands down to its children in a visit.
#[derive(Clone, Copy)]
struct Inherited {
    color: Color,
    stencils: u8,
    group: u8,
    /// A bit for each group that is painted.
    seen_groups: u32,
}

enum Task {
    Visit(Slot, Inherited),
    Take(Step),
}

/// The steps of one layer, and memory that is kept for working them out.
#[derive(Default)]
pub(in crate::scene) struct Visit {
    pub(in crate::scene) steps: Vec<Step>,
    tasks: Vec<Task>,
    children: Vec<Slot>,
}

impl Store {
    #[inline]
    pub(in crate::scene) fn planar(&self, slot: Slot) -> &Planar {
        self.planars.get(slot).unwrap_or(&Planar::BLANK)
    }

    pub(in crate::scene) fn edit_planar(&mut self, slot: Slot, edit: impl FnOnce(&mut Planar)) {
        let (before, mut after) = (*self.planar(slot), *self.planar(slot));
        edit(&mut after);
        self.planars.set(slot, after, Planar::BLANK);
        if before.normalized_position != after.normalized_position {
            self.follow_parent(slot);
        }
        if before.content_box() != after.content_box() {
            self.tree.children(slot).collect::<Vec<_>>().into_iter().for_each(|child| self.follow_parent(child));
        }
    }

    /// Moves it to its normalised position, if it has one.
    #[inline]
    pub(super) fn follow_parent(&mut self, slot: Slot) {
        if let Some(fractions) = self.planar(slot).normalized_position {
            let place = self.planar(self.tree.parent(slot)).content_box().point_at(fractions);
            let z = self.transforms.get(slot, super::Part::Position).z;
            self.transforms.set(&self.tree, slot, super::Part::Position, place.extend(z));
        }
    }

    /// Puts it after its siblings of the same local z.
    pub(in crate::scene) fn reorder(&mut self, slot: Slot, local_z: i32) {
        self.tree.links_made += 1;
        let reordered = self.tree.links_made;
        self.edit_planar(slot, |planar| (planar.local_z, planar.reordered) = (local_z, reordered));
    }

    #[inline]
    fn sibling_key(&self, slot: Slot) -> (i32, u64) {
        (self.planar(slot).local_z, self.tree.arrival(slot).max(self.planar(slot).reordered))
    }

    /// Sorts as nodes are visited. A node itself counts as (0, 0): after its children of negative z, before the rest.
    pub(in crate::scene) fn visit_key(&self, slot: Slot) -> Vec<(i32, u64)> {
        let mut key: Vec<_> =
            std::iter::once((0, 0)).chain(self.tree.lineage(slot).map(|above| self.sibling_key(above))).collect();
        key.reverse();
        key
    }

    /// The layer that paints it: the outermost.
    pub(in crate::scene) fn layer_of(&self, slot: Slot) -> Slot {
        self.tree
            .lineage(slot)
            .find(|&above| self.layers.contains(above) && !self.in_layer.contains(above))
            .unwrap_or(NONE)
    }

    /// The layers that are shown, in the order of a visit.
    pub(in crate::scene) fn outermost_layers(&self) -> SmallVec<[Slot; 4]> {
        let words = self.layers.words.iter().enumerate().filter(|(_, word)| **word != 0);
        let slots = words
            .flat_map(|(index, word)| slots_in(index, word & self.shown.words[index] & !self.in_layer.words[index]));
        let mut layers: SmallVec<[Slot; 4]> = slots.collect();
        layers.sort_by_cached_key(|&layer| self.visit_key(layer));
        layers
    }

    pub(in crate::scene) fn displayed_color(&self, slot: Slot) -> Color {
        let lineage: SmallVec<[Slot; 16]> = self.tree.lineage(slot).collect();
        lineage
            .iter()
            .rfold(Color::WHITE, |shown, &own| self.planar(self.tree.parent(own)).cascade(shown) * self.tint(own))
    }

    /// Its own group, or the nearest ancestor's.
    pub(in crate::scene) fn group_of(&self, slot: Slot) -> u8 {
        self.tree.lineage(slot).map(|above| self.planar(above).group).find(|&group| group != 0).unwrap_or(0)
    }

    /// Works out painter's order under `layer`: children of negative local z, the node, and then the others.
    pub(in crate::scene) fn visit(&self, layer: Slot, seen_groups: u32, visit: &mut Visit) {
        let color = self.planar(self.tree.parent(layer)).cascade(self.displayed_color(self.tree.parent(layer)));
        visit.steps.clear();
        visit
            .tasks
            .push(Task::Visit(layer, Inherited { color, stencils: 0, group: self.group_of(layer), seen_groups }));
        while let Some(task) = visit.tasks.pop() {
            match task {
                Task::Take(step) => visit.steps.push(step),
                Task::Visit(slot, inherited) => {
                    let (planar, color) = (self.planar(slot), inherited.color * self.tint(slot));
                    let group = if planar.group == 0 { inherited.group } else { planar.group };
                    let is_painted = planar.is_content_visible && inherited.seen_groups & (1 << group) != 0;
                    let paint = Step::Paint { slot, arrival: self.tree.arrival(slot), color };
                    if self.tree.first_child(slot) != NONE || planar.clips {
                        let inherited = Inherited { color: planar.cascade(color), group, ..inherited };
                        self.plan_family(slot, is_painted.then_some(paint), inherited, visit);
                    } else if is_painted {
                        visit.steps.push(paint);
                    }
                }
            }
        }
    }

    fn plan_family(
        &self,
        parent: Slot,
        paint: Option<Step>,
        inherited: Inherited,
        Visit { tasks, children, .. }: &mut Visit,
    ) {
        children.clear();
        children.extend(self.tree.children(parent).filter(|&child| self.shown.contains(child)));
        if !children.is_sorted_by_key(|&child| self.sibling_key(child)) {
            children.sort_unstable_by_key(|&child| self.sibling_key(child));
        }
        let stencil_of = |child: &Slot| self.planar(*child).stencil;
        let stencil = children.iter().find_map(stencil_of).filter(|_| inherited.stencils < MOST_STENCILS);
        let is_group = stencil.is_some() || self.planar(parent).clips;
        let visits = |children: &[Slot], masks: bool, tasks: &mut Vec<Task>| {
            let inherited = if masks {
                // No stencil works within another's shape, and a shape masks for every camera.
                Inherited { stencils: MOST_STENCILS, seen_groups: u32::MAX, ..inherited }
            } else {
                Inherited { stencils: inherited.stencils + u8::from(stencil.is_some()), ..inherited }
            };
            let chosen = children.iter().filter(|child| stencil_of(child).is_some() == masks);
            tasks.extend(chosen.map(|&slot| Task::Visit(slot, inherited)));
        };

        let first = tasks.len();
        tasks.extend(is_group.then_some(Task::Take(Step::BeginGroup(parent))));
        if let Some(stencil) = stencil {
            tasks.push(Task::Take(Step::BeginMask(stencil)));
            visits(children, true, tasks);
            tasks.push(Task::Take(Step::EndMask(stencil)));
        }
        let (behind, in_front) = children.split_at(children.partition_point(|&child| self.planar(child).local_z < 0));
        visits(behind, false, tasks);
        tasks.extend(paint.map(Task::Take));
        visits(in_front, false, tasks);
        tasks.extend(is_group.then_some(Task::Take(Step::EndGroup)));
        tasks[first..].reverse();
    }
}
