//! Telling lifecycle listeners what has become of their nodes.

use std::cell::Cell;
use std::rc::Rc;

use super::listener::{Notice, Topic};
use super::{Entry, EventDispatcher};
use crate::scene::{Lifecycle, SceneManager, SceneNode};

impl EventDispatcher {
    /// Each stage goes to the whole subtree of `top`, parents first, before the next stage does.
    pub(in crate::scene) fn notify_subtree(&self, scene: &SceneManager, top: &SceneNode, is_cleanup: bool) {
        if self.book.borrow().by_topic.get(&Topic::Lifecycle).is_none_or(|listeners| listeners.is_empty()) {
            return;
        }
        let mut due = Vec::new();
        for node in top.subtree() {
            for entry in self.lifecycle_listeners_of(&node) {
                let presence = node.presence();
                let stages = entry.presence.replace(presence).stages_to(presence).iter().copied();
                due.extend(
                    stages
                        .chain(is_cleanup.then_some(Lifecycle::Cleanup))
                        .map(|stage| (stage, Rc::clone(&entry), node.grab())),
                );
            }
        }
        due.sort_by_key(|(stage, ..)| *stage as u8);
        for (stage, entry, node) in due {
            // The node is held until it has heard, though it may have no other owner left.
            scene.services.after_callbacks(move || {
                node.scene_manager()
                    .inspect(|scene| _ = entry.tell(scene, Notice::Lifecycle(stage), &Cell::new(false)));
            });
        }
    }

    fn lifecycle_listeners_of(&self, node: &SceneNode) -> Vec<Rc<Entry>> {
        let book = self.book.borrow();
        let ids = book.by_node.get(&node.serial()).into_iter().flatten().filter(|id| id.0 == Topic::Lifecycle);
        ids.filter_map(|&id| book.get(id)).cloned().collect()
    }
}
