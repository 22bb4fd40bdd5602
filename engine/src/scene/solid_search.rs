//! The broad phase of collision queries: finds the solid nodes near a query, through the scene's spatial index.
//!
//! Updating a node, and visiting one, run user code, which may edit the scene or make another query. So the store is
//! borrowed only between those calls, and a slot that was read before one is checked again afterwards.

use cgmath::Zero;
use smallvec::SmallVec;

use super::SceneNode;
use super::graph::{Graph, Partition, Slot, Store};
use crate::base::{Aabb, Affine, Probe};
use crate::mesh::TriangleSearch;

/// A subtree of at most this many nodes is searched one node at a time, and builds no index.
const MAX_UNINDEXED_NODES: usize = 8;

/// An update can move the bones of a skin that has been updated already, so that takes a second round.
const MAX_UPDATE_ROUNDS: usize = 2;

/// A solid node whose box a query touches.
pub(crate) struct Candidate {
    pub(crate) node: SceneNode,
    pub(crate) to_world: Affine,
    /// Settles ties between nodes, so that no result depends on the shape of the index.
    pub(crate) sequence: u64,
}

impl SceneNode {
    /// Whether the node stays solid while it is hidden.
    pub fn is_solid_when_hidden(&self) -> bool {
        self.with_store(|store, slot| store.is_solid_when_hidden(slot))
    }

    /// With `true`, hiding this node does not hide it or its descendants from rays and bodies. Use it for an invisible
    /// wall, or for a simple shape that stands in for a detailed one. Hiding an ancestor still does.
    #[doc(alias = "invisible_wall", alias = "collider")]
    pub fn set_solid_when_hidden(&self, is_solid: bool) {
        self.with_store(|store, slot| store.set_solid_when_hidden(slot, is_solid));
    }

    /// Has the next collision query call the kind's [`bounds_updater`](super::ISceneNode::bounds_updater) and the like
    /// again. That happens by itself when the timer moves, and after [`with_mut`](super::Node::with_mut). So only a kind
    /// that changes its shape in some other way needs this.
    pub fn invalidate_bounds(&self) {
        self.with_store(|store, slot| store.make_due(slot));
    }

    /// Calls `visit` with the solid nodes of this subtree whose keys for `probe` are within `limit`, apart from the
    /// subtrees of `excluded`. `visit` returns the new limit, and so does this.
    #[inline]
    pub(crate) fn search_solid_nodes(
        &self,
        excluded: &[&Self],
        probe: &Probe,
        mut limit: f32,
        mut visit: impl FnMut(&Candidate, f32) -> f32,
    ) -> f32 {
        self.update_absolute_on_demand();
        let graph = self.graph();
        let top = self.slot();
        graph.update_due_nodes(top);

        let is_wanted = |store: &mut Store, slot| {
            let is_excluded = |node: &&Self| node.is_of_graph(&graph) && store.is_in_subtree(slot, node.slot());
            !excluded.iter().any(is_excluded) && store.is_solid(slot) && store.is_in_subtree(slot, top)
        };
        let mut visit_slot = |slot, limit| {
            let mut store = graph.store.borrow_mut();
            store.prefetch_for_query(slot);
            let node = if is_wanted(&mut store, slot) { store.node(slot) } else { None };
            let Some(node) = node else { return limit };
            let Store { transforms, tree, .. } = &mut *store;
            let candidate =
                Candidate { node, to_world: transforms.absolute(tree, slot), sequence: store.sequence(slot) };
            drop(store);
            visit(&candidate, limit)
        };

        let mut store = graph.store.borrow_mut();
        let mut slots = SmallVec::<[Slot; MAX_UNINDEXED_NODES]>::new();
        if store.tree.walk_at_most(top, MAX_UNINDEXED_NODES, |slot| slots.push(slot)) {
            drop(store);
            for slot in slots {
                let bounds = graph.store.borrow_mut().solid_world_box(slot);
                if bounds.is_some_and(|bounds| probe.key_of(bounds, limit).is_some()) {
                    limit = visit_slot(slot, limit);
                }
            }
            return limit;
        }
        let partition = if store.is_in_scene(top) { Partition::InScene } else { Partition::OutsideScene };
        let tree = store.spatial_tree(partition);
        drop(store);
        tree.search(probe, limit, |slot| {
            limit = visit_slot(slot, limit);
            limit
        });
        limit
    }

    /// Calls the kind's [`search_triangles`](super::ISceneNode::search_triangles).
    #[inline]
    pub(crate) fn search_triangles(&self, search: &mut TriangleSearch<'_>) {
        if let Ok(Some(kind)) = self.0.kind.try_borrow().as_deref() {
            kind.search_triangles(search);
        }
    }

    fn is_of_graph(&self, graph: &Graph) -> bool {
        std::ptr::eq(&**self.0.graph.borrow(), graph)
    }

    /// Brings the node's box, and those of the descendants that it poses, up to date. Returns whether it could.
    fn update_for_query(&self) -> bool {
        let can_update = !self.is_kind_in_use() && !self.graph().is_updating_on_demand.get();
        self.update_absolute_on_demand();
        self.update_descendants_on_demand();
        self.update_bounds_on_demand();

        let kind = self.0.kind.try_borrow();
        let Ok(Some(kind)) = kind.as_deref() else { return can_update };
        let has_size = self.with_store(|store, slot| !store.transforms.local_box(slot).size().is_zero());
        // A custom kind may supply triangles and no bounds.
        let solid_box: Option<Aabb> = if has_size { None } else { kind.solid_mesh().map(|mesh| mesh.bounds()) };
        self.with_store(|store, slot| store.set_solid_box(slot, solid_box));
        kind.bounds_sources(&mut |source| {
            if source.is_of_graph(&self.graph()) {
                self.with_store(|store, slot| store.add_dependent(source.slot(), slot));
            }
        });
        can_update
    }
}

impl Graph {
    /// Updates the nodes in the subtree of `top` whose boxes may be out of date: see `graph/spatial/on_demand.rs`.
    #[inline]
    fn update_due_nodes(&self, top: Slot) {
        for _ in 0..MAX_UPDATE_ROUNDS {
            let unread = self.store.borrow_mut().unread_due_count(top);
            if unread == 0 {
                return;
            }
            self.update_unread_nodes(top, unread);
        }
    }

    #[inline(never)]
    fn update_unread_nodes(&self, top: Slot, unread: usize) {
        let mut slots = self.due_slots.take();
        self.store.borrow_mut().take_due_under(top, unread, &mut slots);
        // If an update panics, the log has been read past nodes that are still due.
        let on_panic = scopeguard::guard((), |()| self.store.borrow_mut().make_all_due());
        for slot in slots.drain(..) {
            let node = self.store.borrow().node(slot);
            if let Some(node) = node.filter(|_| self.store.borrow().is_due(slot)) {
                let is_up_to_date = node.update_for_query();
                self.store.borrow_mut().finish_due(slot, is_up_to_date);
            }
        }
        scopeguard::ScopeGuard::into_inner(on_panic);
        self.due_slots.set(slots);
    }
}
