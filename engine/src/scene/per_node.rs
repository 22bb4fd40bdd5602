//! State that an animator keeps for each node that it serves.

use rustc_hash::FxHashMap;

use super::SceneNode;
use crate::base::ObjectId;

/// A value for each node that an animator serves: [`insert`](Self::insert) in `on_attach`, and
/// [`remove`](Self::remove) in `on_detach`. A `PerNode` keeps no node alive, and allocates nothing while it has only
/// one value.
///
/// A clone is empty, because a cloned animator starts afresh on its own nodes.
#[derive(Debug)]
pub struct PerNode<T>(Values<T>);

#[derive(Debug)]
enum Values<T> {
    None,
    One(ObjectId, T),
    /// Boxed, to keep the usual case small.
    Many(Box<FxHashMap<ObjectId, T>>),
}

#[inline]
fn key(node: &SceneNode) -> ObjectId {
    node.object_id()
}

/// Not inlined, so that the usual case of one node stays small enough to be inlined into animators.
#[inline(never)]
fn look_up<'a, T>(values: &'a mut FxHashMap<ObjectId, T>, node: &SceneNode) -> Option<&'a mut T> {
    values.get_mut(&key(node))
}

impl<T> PerNode<T> {
    /// An empty `PerNode`.
    pub const fn new() -> Self {
        Self(Values::None)
    }

    /// Sets the value for `node`.
    pub fn insert(&mut self, node: &SceneNode, value: T) {
        self.0 = match std::mem::replace(&mut self.0, Values::None) {
            Values::One(other, kept) if other != key(node) => {
                Values::Many(Box::new([(other, kept), (key(node), value)].into_iter().collect()))
            }
            Values::None | Values::One(..) => Values::One(key(node), value),
            Values::Many(mut values) => {
                values.insert(key(node), value);
                Values::Many(values)
            }
        };
    }

    /// The value for `node`.
    #[inline]
    pub fn get(&self, node: &SceneNode) -> Option<&T> {
        match &self.0 {
            Values::One(only, value) if *only == key(node) => Some(value),
            Values::Many(values) => values.get(&key(node)),
            _ => None,
        }
    }

    /// The value for `node`, to change.
    #[inline]
    pub fn get_mut(&mut self, node: &SceneNode) -> Option<&mut T> {
        match &mut self.0 {
            Values::One(only, value) => (*only == key(node)).then_some(value),
            Values::Many(values) => look_up(values, node),
            Values::None => None,
        }
    }

    /// Removes and returns the value for `node`.
    pub fn remove(&mut self, node: &SceneNode) -> Option<T> {
        match std::mem::replace(&mut self.0, Values::None) {
            Values::One(only, value) if only == key(node) => return Some(value),
            others => self.0 = others,
        }
        let Values::Many(values) = &mut self.0 else { return None };
        values.remove(&key(node))
    }
}

impl<T: Default> PerNode<T> {
    /// The value for `node`, which is first set to the default if there is none. An animator that uses this also works
    /// when its `animate_node` is called directly, with no `on_attach`.
    #[inline(always)]
    pub fn get_or_default(&mut self, node: &SceneNode) -> &mut T {
        if !matches!(self.0, Values::One(only, _) if only == key(node)) {
            return self.find_or_add(node);
        }
        let Values::One(_, value) = &mut self.0 else { unreachable!() };
        value
    }

    #[cold]
    #[inline(never)]
    fn find_or_add(&mut self, node: &SceneNode) -> &mut T {
        if self.get(node).is_none() {
            self.insert(node, T::default());
        }
        self.get_mut(node).expect("the value was just added")
    }
}

impl<T> Default for PerNode<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for PerNode<T> {
    fn clone(&self) -> Self {
        Self::new()
    }
}
