//! Parents and children: linking, unlinking and searching.
//!
//! A parent and its children are always in one `Graph`, so linking across two graphs first moves one of the trees.

use std::any::type_name;
use std::collections::HashMap;
use std::rc::Rc;

use super::graph::{Graph, NONE, Slot, Store};
use super::kind::kind_traits_of;
use super::{ISceneNode, Node, SceneNode};
use crate::base::{DeferredPanic, Error, ErrorKind, Result};

/// One node of a subtree that is listed in tree order.
pub(super) struct SubtreeEntry {
    pub(super) node: SceneNode,
    /// The parent's index in the same list. `None` for the subtree's root.
    pub(super) parent_index: Option<usize>,
}

impl SceneNode {
    /// The node's parent. For a node that the scene manager added, this is the scene's root.
    pub fn parent(&self) -> Option<Self> {
        self.with_store(|store, slot| store.node(store.tree.parent(slot)))
    }

    /// The node's children at this moment, in the order in which they were added. The tree may be changed while the
    /// list is walked.
    pub fn children(&self) -> Vec<Self> {
        self.with_store(|store, slot| store.tree.children(slot).filter_map(|child| store.node(child)).collect())
    }

    /// Whether `is_wanted` accepts one of the children. If it accepts an early one, the rest are not listed.
    pub(crate) fn has_child_where(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        let mut checked = 0;
        loop {
            let batch: Vec<_> = self.with_store(|store, slot| {
                let children = store.tree.children(slot).filter_map(|child| store.node(child));
                children.skip(checked).take(checked + 1).collect()
            });
            if batch.is_empty() || batch.iter().any(&is_wanted) {
                return !batch.is_empty();
            }
            checked += batch.len();
        }
    }

    /// Appends the node's [children](Self::children) to `list`. A walk that keeps its list allocates nothing this way.
    pub fn append_children_to(&self, list: &mut Vec<Self>) {
        self.with_store(|store, slot| list.extend(store.tree.children(slot).filter_map(|child| store.node(child))));
    }

    /// The node's descendants at this moment, in tree order: each node before its children.
    pub fn descendants(&self) -> Vec<Self> {
        self.subtree().split_off(1)
    }

    /// Whether the node's ancestors lead to a scene's root.
    pub fn is_in_scene(&self) -> bool {
        self.with_store(|store, slot| store.is_in_scene(slot))
    }

    /// Adds a child that draws nothing, to group or carry others.
    pub fn add_empty(&self) -> SceneNode {
        self.link_new_child(Self::create(&self.graph(), None, "SceneNode"))
    }

    /// Adds a child of any kind, such as one of your own.
    pub fn add_node<K: ISceneNode>(&self, kind: K) -> Node<K> {
        // Asking the kind runs user code, which may move this node to another graph, so that comes first.
        let traits = kind_traits_of(&kind);
        Node::new(self.link_new_child(Self::create(&self.graph(), Some((Box::new(kind), traits)), type_name::<K>())))
    }

    fn link_new_child(&self, child: Self) -> Self {
        self.with_store(|store, slot| store.link(slot, &child));
        child
    }

    /// Takes `child` from its parent, if it has one, and makes it this node's last child.
    ///
    /// The child keeps its relative transform; [`reparent`](Self::reparent) keeps the absolute one.
    /// The child may come from another scene manager of the same device.
    ///
    /// # Errors
    /// `child` is this node, one of its ancestors, a scene's root, or another device's.
    #[doc(alias = "setParent")]
    pub fn add_child(&self, child: &SceneNode) -> Result<()> {
        let graph = self.graph();
        let child_graph = child.graph();
        if !graph.can_mix_with(&child_graph) {
            return Err(Error::new(ErrorKind::WrongDevice, "a node cannot be the child of another device's node"));
        }
        if child.is_root() {
            return Err(Error::new(ErrorKind::InvalidCall, "a scene's root cannot be a child"));
        }
        if Rc::ptr_eq(&graph, &child_graph) {
            if self == child || self.with_store(|store, slot| is_descendant(store, slot, child.slot())) {
                return Err(Error::new(ErrorKind::InvalidCall, "a node cannot be a child of itself or its descendant"));
            }
        } else if should_move_parent(&graph, &child_graph) {
            if let Some(root) = self.with_store(|store, slot| store.node(store.tree.self_and_ancestors(slot).last()?)) {
                root.move_to_graph(&child_graph);
            }
        } else {
            child.move_to_graph(&graph);
        }
        self.with_store(|store, slot| store.link(slot, child));
        child.notify_lifecycle();
        Ok(())
    }

    /// Takes the node from its parent, which drops it. A node that has other owners lives on, and can be added again.
    pub fn remove(&self) {
        self.prefetch_for_destruction();
        if let Some(unlinked) = self.with_store(|store, slot| store.unlink(slot)) {
            unlinked.notify_lifecycle();
        }
    }

    /// Queues the node to be removed by the next [`animate`](super::SceneManager::animate), after the animators.
    #[doc(alias = "addToDeletionQueue")]
    pub fn remove_later(&self) {
        self.graph().deletion_queue.borrow_mut().push_back(self.downgrade());
    }

    /// Removes all the node's children.
    #[doc(alias = "removeAll")]
    pub fn remove_children(&self) {
        let children = self.take_children();
        let mut panic = DeferredPanic::default();
        for child in &children {
            panic.catch(|| child.notify_lifecycle());
        }
        for child in children {
            panic.catch(|| drop(child));
        }
        panic.resume();
    }

    /// The first descendant, in tree order, that has this name.
    #[doc(alias = "getSceneNodeFromName")]
    pub fn find_by_name(&self, name: &str) -> Option<Self> {
        self.find_descendant(|_, node| node.0.registry_entry().read_name(|node_name| node_name == name))
    }

    /// The first descendant, in tree order, that has this id.
    #[doc(alias = "getSceneNodeFromId")]
    pub fn find_by_id(&self, id: i32) -> Option<Self> {
        self.find_descendant(|store, node| store.id(node.slot()) == id)
    }

    pub(super) fn is_root(&self) -> bool {
        self.with_store(|store, slot| store.is_root(slot))
    }

    pub(super) fn take_children(&self) -> Vec<Self> {
        self.with_store(|store, slot| std::iter::from_fn(|| store.unlink(store.tree.first_child(slot))).collect())
    }

    /// Takes the node from its parent, and moves it with its descendants into the store of `graph`.
    pub(super) fn move_to_graph(&self, graph: &Rc<Graph>) {
        let subtree = self.subtree_with_parents();
        let old_graph = self.graph();
        for SubtreeEntry { node, .. } in &subtree {
            _ = node.with_store(|store, slot| store.unlink(slot));
        }
        for SubtreeEntry { node, parent_index } in &subtree {
            let slot = old_graph.edit(|store, released| store.transfer(node, &mut graph.store.borrow_mut(), released));
            node.0.slot.set(slot);
            node.0.graph.replace(Rc::clone(graph));
            if let Some(parent_index) = parent_index {
                graph.store.borrow_mut().link(subtree[*parent_index].node.slot(), node);
            }
        }
        // Each queued node is queued again in whichever graph it is in after the move.
        for queued in old_graph.deletion_queue.take() {
            if let Some(node) = queued.upgrade() {
                node.remove_later();
            }
        }
    }

    /// The sequence number of the latest link in this node's graph. A loader notes it before it adds nodes, so that
    /// [`remove_children_linked_after`](Self::remove_children_linked_after) can undo a load that fails.
    pub(crate) fn link_sequence(&self) -> u64 {
        self.with_store(|store, _| store.tree.last_sequence)
    }

    /// Removes the children that were added after [`link_sequence`](Self::link_sequence) returned `sequence`.
    pub(crate) fn remove_children_linked_after(&self, sequence: u64) {
        for child in &self.children() {
            if child.with_store(|store, slot| store.sequence(slot)) > sequence {
                child.remove();
            }
        }
    }

    /// The node and its descendants, in tree order.
    pub(super) fn subtree(&self) -> Vec<Self> {
        let mut nodes = Vec::new();
        self.with_store(|store, top| {
            store.tree.walk(top, |slot| {
                nodes.extend(store.node(slot));
                true
            });
        });
        nodes
    }

    /// As [`subtree`](Self::subtree), with each node's parent.
    pub(super) fn subtree_with_parents(&self) -> Vec<SubtreeEntry> {
        let nodes = self.subtree();
        let index_of: HashMap<Slot, usize> = nodes.iter().map(Self::slot).zip(0..).collect();
        let entries = nodes.into_iter().map(|node| {
            let parent_slot = node.with_store(|store, slot| store.tree.parent(slot));
            SubtreeEntry { node, parent_index: index_of.get(&parent_slot).copied() }
        });
        entries.collect()
    }

    fn find_descendant(&self, is_wanted: impl Fn(&Store, &Self) -> bool) -> Option<Self> {
        let mut found = None;
        self.with_store(|store, top| {
            store.tree.walk(top, |slot| {
                if found.is_none() && slot != top {
                    found = store.node(slot).filter(|node| is_wanted(store, node));
                }
                found.is_none()
            });
        });
        found
    }
}

fn is_descendant(store: &Store, slot: Slot, ancestor: Slot) -> bool {
    // Without the test for a childless ancestor, building a chain would take quadratic time.
    store.tree.first_child(ancestor) != NONE && store.tree.self_and_ancestors(slot).any(|above| above == ancestor)
}

/// Whether the parent's tree moves to the child's graph, and not the other way round. Nodes never leave their device.
/// If neither graph has a device, the nodes of the smaller graph move.
fn should_move_parent(parent_graph: &Graph, child_graph: &Graph) -> bool {
    parent_graph.device.is_none()
        && (child_graph.device.is_some() || parent_graph.store.borrow().len() < child_graph.store.borrow().len())
}
