//! Actions that take no time.

use super::{Action, IAction, Moment, cloned_action};
use crate::base::IntoVec3;
use crate::scene::SceneNode;

impl Action {
    /// Calls `callback` with the node, once each time that it is reached. Each node that runs it gets a clone.
    #[doc(alias = "CallFunc")]
    pub fn call(callback: impl FnMut(&SceneNode) + Clone + 'static) -> Self {
        Self::new(Call { callback, has_fired: false })
    }

    /// Takes the node from its parent.
    pub fn remove_self() -> Self {
        Self::call(SceneNode::remove)
    }

    /// Puts the node somewhere.
    pub fn place(position: impl IntoVec3) -> Self {
        Self::move_to(0, position)
    }

    /// Makes the node visible.
    pub fn show() -> Self {
        Self::switch(SceneNode::is_visible, SceneNode::set_visible_by_action, Some(true))
    }

    /// Hides the node. Unlike with `set_visible`, its own animators go on, so a sequence can show it again.
    pub fn hide() -> Self {
        Self::switch(SceneNode::is_visible, SceneNode::set_visible_by_action, Some(false))
    }

    /// Hides the node if it is visible, and shows it if not.
    pub fn toggle_visibility() -> Self {
        Self::switch(SceneNode::is_visible, SceneNode::set_visible_by_action, None)
    }

    /// Sets a switch of the node to `state`, or with `None` flips it.
    pub(crate) fn switch(get: fn(&SceneNode) -> bool, set: fn(&SceneNode, bool), state: Option<bool>) -> Self {
        Self::new(Switch { get, set, state, before: false })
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
        if !moment.is_undone && !std::mem::replace(&mut self.has_fired, true) && !moment.is_replay {
            (self.callback)(moment.node);
        }
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::new(self.clone()))
    }

    cloned_action!();
}

#[derive(Clone)]
struct Switch {
    get: fn(&SceneNode) -> bool,
    set: fn(&SceneNode, bool),
    state: Option<bool>,
    before: bool,
}

impl IAction for Switch {
    fn duration_ms(&self) -> f64 {
        0.0
    }

    fn start(&mut self, node: &SceneNode) {
        self.before = (self.get)(node);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        (self.set)(moment.node, if moment.is_undone { self.before } else { self.state.unwrap_or(!self.before) });
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::switch(self.get, self.set, self.state.map(|state| !state)))
    }

    cloned_action!();
}
