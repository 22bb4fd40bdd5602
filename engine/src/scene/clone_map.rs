//! The map from original nodes to their copies, with which `duplicate` points references into the copy.

use rustc_hash::FxHashMap;

use super::{Animator, ISceneNode, Node, SceneNode, WeakAnimator, WeakNode};

/// The copies that one call of [`SceneNode::duplicate`] made, each found by its original.
///
/// A clone of a node kind, an animator, an action or a component still refers to the original's nodes. `duplicate`
/// therefore calls the clone's `remap_nodes`, which passes each such reference to [`remap`](Self::remap).
///
/// ```
/// # use marshlight::prelude::*;
/// #[derive(Clone)]
/// struct OpenDoor {
///     door: WeakNode,
/// }
///
/// impl ISceneNodeAnimator for OpenDoor {
///     fn animate_node(&mut self, _house: &SceneNode, _time_ms: u64) {
///         if let Some(door) = self.door.upgrade() {
///             door.set_rotation([0.0, 90.0, 0.0]);
///         }
///     }
///
///     fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
///         Box::new(self.clone())
///     }
///
///     fn remap_nodes(&mut self, map: &CloneMap) {
///         map.remap(&mut self.door);
///     }
/// }
///
/// let house = SceneNode::new();
/// let door = house.add_empty();
/// house.add_animator(OpenDoor { door: door.downgrade() });
///
/// let copy = house.duplicate()?;
/// copy.animators()[0].step(&copy, 0)?;
/// assert_eq!(copy.children()[0].rotation().y, 90.0);
/// assert_eq!(door.rotation().y, 0.0);
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "EntityMapper", alias = "NodeHandleMap")]
#[derive(Debug)]
pub struct CloneMap {
    nodes: FxHashMap<SceneNode, SceneNode>,
    /// By the original's [`identity`](Animator::identity).
    animators: FxHashMap<usize, AnimatorCopy>,
    /// The original of the node whose references are being remapped.
    pub(super) original: Option<SceneNode>,
}

#[derive(Debug)]
struct AnimatorCopy {
    /// Keeps the original's address, which is the key, from being reused.
    _original: WeakAnimator,
    copy: Animator,
}

impl CloneMap {
    pub(crate) fn new() -> Self {
        Self { nodes: FxHashMap::default(), animators: FxHashMap::default(), original: None }
    }

    pub(crate) fn insert_node(&mut self, original: &SceneNode, copy: &SceneNode) {
        self.nodes.insert(original.grab(), copy.grab());
    }

    pub(super) fn insert_animator(&mut self, original: &Animator, copy: &Animator) {
        let entry = self.animators.entry(original.identity());
        entry.or_insert_with(|| AnimatorCopy { _original: original.downgrade(), copy: copy.grab() });
    }

    /// Points `reference` at the copy of its target. A reference to something that was not copied stays as it is.
    pub fn remap<R: Remap + ?Sized>(&self, reference: &mut R) {
        reference.remap(self);
    }

    /// The node whose copy holds the clone that is being remapped. With this, a clone can take over state that the
    /// original animator keeps for that node.
    pub fn original(&self) -> Option<&SceneNode> {
        self.original.as_ref()
    }

    /// The copy of `original`, or `None` if that node is outside the duplicated subtree.
    pub fn copy_of(&self, original: &SceneNode) -> Option<SceneNode> {
        self.nodes.get(original).cloned()
    }
}

/// A reference that [`CloneMap::remap`] can point into a copy: a strong or weak handle to a node or an animator, or an
/// `Option` or a list of those.
///
/// An animator that several duplicated nodes share is copied for each of them, and maps to the first copy.
pub trait Remap {
    /// Replaces each handle whose target has a copy in `map`.
    fn remap(&mut self, map: &CloneMap);
}

impl Remap for SceneNode {
    fn remap(&mut self, map: &CloneMap) {
        if let Some(copy) = map.copy_of(self) {
            *self = copy;
        }
    }
}

impl<K: ISceneNode> Remap for Node<K> {
    fn remap(&mut self, map: &CloneMap) {
        if let Some(copy) = map.copy_of(self).and_then(|copy| copy.downcast()) {
            *self = copy;
        }
    }
}

impl Remap for Animator {
    fn remap(&mut self, map: &CloneMap) {
        if let Some(entry) = map.animators.get(&self.identity()) {
            *self = entry.copy.grab();
        }
    }
}

impl Remap for WeakNode {
    fn remap(&mut self, map: &CloneMap) {
        if let Some(mut node) = self.upgrade() {
            node.remap(map);
            *self = node.downgrade();
        }
    }
}

impl<K: ISceneNode> Remap for WeakNode<Node<K>> {
    fn remap(&mut self, map: &CloneMap) {
        if let Some(mut node) = self.upgrade() {
            node.remap(map);
            *self = node.downgrade();
        }
    }
}

impl Remap for WeakAnimator {
    fn remap(&mut self, map: &CloneMap) {
        if let Some(mut animator) = self.upgrade() {
            animator.remap(map);
            *self = animator.downgrade();
        }
    }
}

impl<R: Remap> Remap for Option<R> {
    fn remap(&mut self, map: &CloneMap) {
        if let Some(reference) = self {
            reference.remap(map);
        }
    }
}

impl<R: Remap> Remap for [R] {
    fn remap(&mut self, map: &CloneMap) {
        for reference in self {
            reference.remap(map);
        }
    }
}

impl<R: Remap, const N: usize> Remap for [R; N] {
    fn remap(&mut self, map: &CloneMap) {
        self.as_mut_slice().remap(map);
    }
}

impl<R: Remap> Remap for Vec<R> {
    fn remap(&mut self, map: &CloneMap) {
        self.as_mut_slice().remap(map);
    }
}
