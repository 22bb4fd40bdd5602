//! Parents and children: linking, searching and copying.

use std::any::type_name;
use std::collections::HashMap;
use std::rc::Rc;

use super::graph::{Graph, NONE, Slot, Store};
use super::typed_node::busy;
use super::{Animator, ISceneNode, Node, SceneNode, WeakNode};
use crate::base::{Error, ErrorKind, Result};

impl SceneNode {
    /// Its parent. A node that the scene manager added has the scene's root.
    pub fn parent(&self) -> Option<Self> {
        self.with_store(|store, slot| store.node(store.tree.parent(slot)))
    }

    /// Its children as they are now, oldest first. The tree may be changed while the list is walked.
    pub fn children(&self) -> Vec<Self> {
        self.with_store(|store, slot| store.tree.children(slot).filter_map(|child| store.child(child)).collect())
    }

    /// Everything below it as it is now, in tree order: each node before its children.
    pub fn descendants(&self) -> Vec<Self> {
        self.subtree().split_off(1)
    }

    /// Whether its ancestors lead to a scene's root.
    pub fn is_in_scene(&self) -> bool {
        self.with_store(|store, slot| store.is_in_scene(slot))
    }

    /// Adds a child that draws nothing, to group or carry others.
    pub fn add_empty(&self) -> SceneNode {
        self.adopt(Self::create(&self.graph(), None, "SceneNode"))
    }

    /// Adds a child of any kind, such as one of your own.
    pub fn add_node<K: ISceneNode>(&self, kind: K) -> Node<K> {
        Node::new(self.adopt(Self::create(&self.graph(), Some(Box::new(kind)), type_name::<K>())))
    }

    fn adopt(&self, child: Self) -> Self {
        self.with_store(|store, slot| store.link(slot, &child));
        child
    }

    /// Takes `child` from its parent, if it has one, and makes it this node's last child.
    ///
    /// The child keeps its relative transform. It may come from another scene manager of the same device.
    ///
    /// # Errors
    /// `child` is this node, one of its ancestors, a scene's root, or another device's.
    #[doc(alias = "setParent")]
    pub fn add_child(&self, child: &SceneNode) -> Result<()> {
        let (graph, childs_graph) = (self.graph(), child.graph());
        if !graph.can_mix_with(&childs_graph) {
            return Err(Error::new(ErrorKind::WrongDevice, "a node cannot be the child of another device's node"));
        }
        if child.is_root() {
            return Err(Error::new(ErrorKind::InvalidCall, "a scene's root cannot be a child"));
        }
        if Rc::ptr_eq(&graph, &childs_graph) {
            if self == child || self.with_store(|store, slot| is_below(store, slot, child.slot())) {
                return Err(Error::new(ErrorKind::InvalidCall, "a node cannot be a child of itself or its descendant"));
            }
        } else if should_move_parent(&graph, &childs_graph) {
            let top = self.with_store(|store, slot| store.node(store.tree.lineage(slot).last()?));
            top.iter().for_each(|top| top.move_to(&childs_graph));
        } else {
            child.move_to(&graph);
        }
        self.with_store(|store, slot| store.link(slot, child));
        child.announce_presence();
        Ok(())
    }

    /// Takes it from its parent, which drops it. If it has other owners it lives on, and can be added again.
    pub fn remove(&self) {
        self.expect_destruction();
        self.with_store(|store, slot| store.unlink(slot)).inspect(Self::announce_presence);
    }

    /// Removes it when the scene next finishes animating.
    #[doc(alias = "addToDeletionQueue")]
    pub fn remove_later(&self) {
        self.graph().deletion_queue.borrow_mut().push(self.downgrade());
    }

    /// Removes all its children.
    #[doc(alias = "removeAll")]
    pub fn remove_children(&self) {
        self.take_children().iter().for_each(Self::announce_presence);
    }

    /// The first of its descendants, in tree order, that has this name.
    #[doc(alias = "getSceneNodeFromName")]
    pub fn find_by_name(&self, name: &str) -> Option<Self> {
        self.find(|_, node| node.0.ticket().read_name(|own| own == name))
    }

    /// The first of its descendants, in tree order, that has this id.
    #[doc(alias = "getSceneNodeFromId")]
    pub fn find_by_id(&self, id: i32) -> Option<Self> {
        self.find(|store, node| store.id(node.slot()) == id)
    }

    /// Copies it with all its descendants, and adds the copy to its parent.
    ///
    /// Meshes and textures are shared. Animators are copied with `create_clone`, and start now, with no pause to make up.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) if one of those animators is running, and an error for a scene's root.
    #[doc(alias = "clone")]
    pub fn duplicate(&self) -> Result<Self> {
        if self.is_root() {
            return Err(Error::new(ErrorKind::InvalidCall, "a scene's root cannot be duplicated"));
        }
        let family = self.family();
        let copies = family.iter().map(|(node, _)| node.copy_alone()).collect::<Result<Vec<_>>>()?;
        for (copy, (_, parent)) in copies.iter().zip(&family) {
            parent.map(|parent| copies[parent].add_child(copy)).transpose()?;
        }
        self.parent().map(|parent| parent.add_child(&copies[0])).transpose()?;
        Ok(copies[0].grab())
    }

    pub(super) fn is_root(&self) -> bool {
        self.with_store(|store, slot| store.is_root(slot))
    }

    pub(super) fn take_children(&self) -> Vec<Self> {
        self.with_store(|store, slot| std::iter::from_fn(|| store.unlink(store.tree.first_child(slot))).collect())
    }

    /// Takes it from its parent, and moves it with its descendants into other arrays.
    pub(super) fn move_to(&self, graph: &Rc<Graph>) {
        let (family, old_graph) = (self.family(), self.graph());
        family.iter().for_each(|(node, _)| _ = node.with_store(|store, slot| store.unlink(slot)));
        for (node, parent) in &family {
            let slot = node.with_store(|store, _| store.transfer(node, &mut graph.store.borrow_mut()));
            node.0.slot.set(slot);
            node.0.graph.replace(Rc::clone(graph));
            if let Some(parent) = parent {
                graph.store.borrow_mut().link(family[*parent].0.slot(), node);
            }
        }
        let has_moved = |doomed: &mut WeakNode| doomed.upgrade().is_some_and(|node| Rc::ptr_eq(&node.graph(), graph));
        graph.deletion_queue.borrow_mut().extend(old_graph.deletion_queue.borrow_mut().extract_if(.., has_moved));
    }

    /// A mark for [`remove_children_since`](Self::remove_children_since).
    pub(crate) fn arrival_mark(&self) -> u64 {
        self.with_store(|store, _| store.tree.links_made)
    }

    pub(crate) fn remove_children_since(&self, mark: u64) {
        self.children()
            .iter()
            .filter(|child| child.with_store(|store, slot| store.arrival(slot)) > mark)
            .for_each(Self::remove);
    }

    pub(super) fn subtree(&self) -> Vec<Self> {
        let mut nodes = Vec::new();
        self.with_store(|store, top| {
            store.tree.walk(top, |slot| {
                nodes.extend(store.child(slot));
                true
            });
        });
        nodes
    }

    /// The subtree in tree order, each node with the index of its parent in the list.
    fn family(&self) -> Vec<(Self, Option<usize>)> {
        let nodes = self.subtree();
        let index_of: HashMap<Slot, usize> = nodes.iter().map(Self::slot).zip(0..).collect();
        let parent_of = |node: &Self| index_of.get(&node.with_store(|store, slot| store.tree.parent(slot))).copied();
        nodes.iter().map(|node| (node.grab(), parent_of(node))).collect()
    }

    fn find(&self, is_wanted: impl Fn(&Store, &Self) -> bool) -> Option<Self> {
        let mut found = None;
        self.with_store(|store, top| {
            store.tree.walk(top, |slot| {
                if found.is_none() && slot != top {
                    found = store.child(slot).filter(|node| is_wanted(store, node));
                }
                found.is_none()
            });
        });
        found
    }

    fn copy_alone(&self) -> Result<Self> {
        let kind = self.0.kind.try_borrow().map_err(|_| busy())?.as_ref().map(|kind| kind.create_clone());
        let copy = Self::create(&self.graph(), kind, self.0.ticket().type_name());
        copy.set_name(&self.name());
        let snapshot = self.with_store(|store, slot| store.snapshot(slot));
        copy.with_store(|store, slot| store.restore(slot, snapshot));
        for animator in self.animators().iter().map(Animator::create_clone) {
            copy.add_animator(animator?);
        }
        Ok(copy)
    }
}

fn is_below(store: &Store, slot: Slot, ancestor: Slot) -> bool {
    // Without the first test, building a chain would take quadratic time.
    store.tree.first_child(ancestor) != NONE && store.tree.lineage(slot).any(|above| above == ancestor)
}

/// Nodes never leave their device, and of two trees that have none the smaller moves.
fn should_move_parent(parents: &Graph, childs: &Graph) -> bool {
    parents.device.is_none() && (childs.device.is_some() || parents.store.borrow().len() < childs.store.borrow().len())
}
