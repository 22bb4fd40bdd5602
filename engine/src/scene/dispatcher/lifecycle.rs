//! Notifying lifecycle listeners that their nodes have entered or left the running scene.

use std::cell::Cell;
use std::rc::Rc;

use super::EventDispatcher;
use super::listener::{Payload, Topic};
use super::registry::{Entry, ListenerId};
use crate::base::for_each_despite_panics;
use crate::scene::{Lifecycle, SceneManager, SceneNode};

struct Notification {
    stage: Lifecycle,
    listener: Rc<Entry>,
    /// Keeps the node alive until its listener has been called, though it may have no other owner left.
    node: SceneNode,
}

impl EventDispatcher {
    /// Notifies the listeners in the subtree of `top` of each stage that their nodes have passed since the last time,
    /// and with `is_cleanup` also of [`Lifecycle::Cleanup`].
    ///
    /// Each stage goes to the whole subtree, parents first, before the next stage does.
    pub(in crate::scene) fn notify_subtree(&self, scene: &SceneManager, top: &SceneNode, is_cleanup: bool) {
        if self.registry.borrow().of_topic(Topic::Lifecycle).next().is_none() {
            return;
        }
        let of_node = |node: SceneNode| {
            let listeners = self.registry.borrow().of_node(node.object_id(), Topic::Lifecycle);
            listeners.into_iter().map(move |listener| (node.grab(), listener))
        };
        Self::notify(scene, top.subtree().into_iter().flat_map(of_node), is_cleanup);
    }

    /// Notifies a listener that has just been added to `node` of the stages that the node has already passed.
    pub(super) fn notify_new_listener(&self, node: &SceneNode, id: ListenerId) {
        let listener = self.registry.borrow().get(id).cloned();
        // Only the dispatcher of the node's own scene hears of its later stages.
        if let Some(scene) = node.scene_manager().filter(|scene| Rc::ptr_eq(&scene.dispatcher.registry, &self.registry))
        {
            Self::notify(&scene, listener.map(|listener| (node.grab(), listener)), false);
        }
    }

    fn notify(scene: &SceneManager, listeners: impl IntoIterator<Item = (SceneNode, Rc<Entry>)>, is_cleanup: bool) {
        let mut due = Vec::new();
        for (node, listener) in listeners {
            let presence = node.presence();
            let stages = listener.presence.replace(presence).stages_to(presence);
            let notification = |stage| Notification { stage, listener: Rc::clone(&listener), node: node.grab() };
            due.extend(stages.iter().copied().map(notification));
            if is_cleanup {
                due.push(notification(Lifecycle::Cleanup));
            }
        }
        due.sort_by_key(|notification| notification.stage as u8);
        for_each_despite_panics(due, |Notification { stage, listener, node }| {
            scene.services.after_callbacks(move || {
                if let Some(scene) = node.scene_manager() {
                    listener.call(&scene, Payload::Lifecycle(stage), &Cell::new(false));
                }
            });
        });
    }
}
