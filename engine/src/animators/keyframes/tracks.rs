//! A track: keyframes of any type, the property that they set, and the node that has the property.

use std::any::Any;
use std::rc::Rc;

use crate::animation::{Keyframes, Tweenable};
use crate::scene::{CloneMap, NameFinder, Node, Property, SceneNode, WeakNode};

/// The node that a track of a [`KeyframeAnimation`](super::KeyframeAnimation) animates. A name and a node's handle
/// convert to a target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TrackTarget {
    /// The node that plays the animation.
    Owner,
    /// The owner's first descendant that has this name. In a path such as `"left arm/hand"`, each name is searched for
    /// below the node before it, at any depth.
    Descendant(String),
    /// Any node. The track does not keep the node alive.
    Node(WeakNode),
}

impl TrackTarget {
    fn find(&self, owner: &SceneNode, finder: &mut NameFinder) -> Option<SceneNode> {
        match self {
            Self::Owner => Some(owner.grab()),
            Self::Descendant(path) => finder
                .descendant(owner, path)
                .or_else(|| path.split('/').try_fold(owner.grab(), |node, name| finder.descendant(&node, name))),
            Self::Node(node) => node.upgrade(),
        }
    }
}

impl From<&str> for TrackTarget {
    fn from(path: &str) -> Self {
        Self::Descendant(path.to_owned())
    }
}

impl From<String> for TrackTarget {
    fn from(path: String) -> Self {
        Self::Descendant(path)
    }
}

impl From<&SceneNode> for TrackTarget {
    fn from(node: &SceneNode) -> Self {
        Self::Node(node.downgrade())
    }
}

impl<K> From<&Node<K>> for TrackTarget {
    fn from(node: &Node<K>) -> Self {
        Self::Node(SceneNode::downgrade(node))
    }
}

#[derive(Clone)]
pub(super) struct Track {
    pub(super) target: TrackTarget,
    /// Shared by the animation's clones.
    pub(super) channel: Rc<dyn Channel>,
}

/// A track's state on one node that plays the animation.
#[derive(Clone)]
pub(super) struct BoundTrack {
    /// `None` if the track's node was not found.
    node: Option<WeakNode>,
    has_warned: bool,
}

/// A property with its keyframes, whatever their type.
pub(super) trait Channel: Any {
    fn property_name(&self) -> &str;

    /// Sets the property to its value at `time_ms`. Returns false if `node` did not take the value.
    fn apply(&self, node: &SceneNode, time_ms: f64) -> bool;
}

pub(super) struct TypedChannel<T> {
    pub(super) property: Property<T>,
    pub(super) keyframes: Keyframes<T>,
}

impl<T: Tweenable> Channel for TypedChannel<T> {
    fn property_name(&self) -> &str {
        self.property.name()
    }

    fn apply(&self, node: &SceneNode, time_ms: f64) -> bool {
        self.keyframes.sample(time_ms).is_none_or(|value| self.property.set(node, value))
    }
}

impl Track {
    pub(super) fn new<T: Tweenable>(target: TrackTarget, property: Property<T>, keyframes: Keyframes<T>) -> Self {
        if keyframes.keys().is_empty() {
            log::warn!("the track of `{}` has no keys, so it moves nothing", property.name());
        }
        Self { target, channel: Rc::new(TypedChannel { property, keyframes }) }
    }

    pub(super) fn bind(&self, owner: &SceneNode, finder: &mut NameFinder) -> BoundTrack {
        let node = self.target.find(owner, finder);
        if node.is_none()
            && let TrackTarget::Descendant(path) = &self.target
        {
            let property = self.channel.property_name();
            log::warn!(
                "node {:?} has no descendant {path:?}, so the track of `{property}` moves nothing",
                owner.name()
            );
        }
        BoundTrack { node: node.as_ref().map(SceneNode::downgrade), has_warned: false }
    }

    pub(super) fn apply(&self, bound: &mut BoundTrack, time_ms: f64) {
        let Some(node) = bound.node.as_ref().and_then(WeakNode::upgrade) else { return };
        if !self.channel.apply(&node, time_ms) && !bound.has_warned {
            bound.has_warned = true;
            let property = self.channel.property_name();
            log::warn!(
                "node {:?} has no property `{property}` of the keys' type, so a track moves nothing",
                node.name()
            );
        }
    }

    pub(super) fn remap_nodes(&mut self, map: &CloneMap) {
        if let TrackTarget::Node(node) = &mut self.target {
            map.remap(node);
        }
    }
}
