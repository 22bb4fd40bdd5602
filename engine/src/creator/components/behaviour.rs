//! The trait behind each class of Creator component that does something.

use std::any::Any;

use super::Component;
use super::property_reader::PropertyReader;
use crate::base::Result;
use crate::scene::{CloneMap, SceneNode};

/// The parts of a frame in which behaviours run, in order. Within a phase they run in tree order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    /// Scripts and buttons.
    Update,
    /// Starts clips, sounds and particles. This follows the scripts, so a prefab that a script adds is never drawn
    /// before its first clip has been applied.
    PlayOnLoad,
    Canvas,
    Widget,
    Layout,
    Camera,
}

/// What a Creator component does. Each method gets the component that owns the behaviour, and that component's node.
#[expect(unused_variables, reason = "the names are for implementers")]
pub(super) trait Behaviour: Any {
    /// Reads the component's properties. Called once all the nodes of the scene or prefab exist, and after each change.
    ///
    /// No property value makes this fail. Only a limit, a closed device or a user's script does.
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()>;

    /// The phase in which `on_active_changed` and `update` are called. With `None` they never are.
    fn phase(&self) -> Option<Phase> {
        None
    }

    /// Called when the component has become [active](Component::should_be_active) or inactive.
    #[doc(alias = "onEnable", alias = "onDisable")]
    fn on_active_changed(&mut self, component: &Component, node: &SceneNode, is_active: bool) {}

    /// Called in each frame while the component is active.
    fn update(&mut self, component: &Component, node: &SceneNode) {}

    /// The behaviour for a duplicate of the node. `apply` is not called on it, since that would undo what the program
    /// has set on the node directly. With `None` the duplicate's behaviour is created from its properties.
    fn create_clone(&self) -> Option<Box<dyn Behaviour>>;

    /// Called on a clone, to pass each node that it holds to [`CloneMap::remap`].
    fn remap_nodes(&mut self, map: &CloneMap) {}

    /// Called on a clone once the duplicate is complete, to set up what is not copied with a node, such as listeners.
    fn finish_duplicate(&mut self, node: &SceneNode) {}
}

/// The `create_clone` of a behaviour that implements `Clone`.
macro_rules! clone_behaviour {
    () => {
        fn create_clone(&self) -> Option<Box<dyn Behaviour>> {
            Some(Box::new(self.clone()))
        }
    };
}
pub(super) use clone_behaviour;
