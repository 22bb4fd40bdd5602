//! Actions that take no time.

use super::{Action, IAction, Moment, cloned_action};
use crate::base::IntoVec3;
use crate::scene::SceneNode;

impl Action {
    /// Calls `callback` with the node, once each time that playback reaches this action. Each node that runs the action
    /// gets its own clone of `callback`.
    #[doc(alias = "CallFunc")]
    pub fn call(callback: impl FnMut(&SceneNode) + Clone + 'static) -> Self {
        Self::new(Call { callback, has_fired: false })
    }

    /// Takes the node from its parent.
    pub fn remove_self() -> Self {
        Self::call(SceneNode::remove)
    }

    /// Puts the node at `position`.
    pub fn place(position: impl IntoVec3) -> Self {
        Self::move_to(0, position)
    }

    /// Makes the node visible.
    pub fn show() -> Self {
        Self::switch(SceneNode::is_visible, SceneNode::set_visible_by_animator, Some(true))
    }

    /// Hides the node. Unlike with `set_visible`, the node's own animators keep running, so a sequence can show it again.
    pub fn hide() -> Self {
        Self::switch(SceneNode::is_visible, SceneNode::set_visible_by_animator, Some(false))
    }

    /// Hides the node if it is visible, and shows it if not.
    pub fn toggle_visibility() -> Self {
        Self::switch(SceneNode::is_visible, SceneNode::set_visible_by_animator, None)
    }

    /// Sets a boolean property of the node to `state`, or with `None` toggles it.
    pub(crate) fn switch(get: fn(&SceneNode) -> bool, set: fn(&SceneNode, bool), state: Option<bool>) -> Self {
        Self::new(Switch { get, set, state, state_before: false })
    }
}

#[derive(Clone)]
struct Call<F> {
    callback: F,
    has_fired: bool,
}

impl<F: FnMut(&SceneNode) + Clone + 'static> IAction for Call<F> {
    fn duration_ms(&self) -> f64 {
        0.0
    }

    fn start(&mut self, _: &SceneNode) {
        self.has_fired = false;
    }

    fn update(&mut self, moment: &Moment<'_>) {
        if moment.is_before_start() || self.has_fired {
            return;
        }
        self.has_fired = true;
        if !moment.is_replay() {
            (self.callback)(moment.node());
        }
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::new(self.clone()))
    }

    cloned_action!();
}

/// Sets or toggles a boolean property.
#[derive(Clone)]
struct Switch {
    get: fn(&SceneNode) -> bool,
    set: fn(&SceneNode, bool),
    state: Option<bool>,
    state_before: bool,
}

impl IAction for Switch {
    fn duration_ms(&self) -> f64 {
        0.0
    }

    fn start(&mut self, node: &SceneNode) {
        self.state_before = (self.get)(node);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let state = if moment.is_before_start() { self.state_before } else { self.state.unwrap_or(!self.state_before) };
        (self.set)(moment.node(), state);
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::switch(self.get, self.set, self.state.map(|state| !state)))
    }

    cloned_action!();
}
