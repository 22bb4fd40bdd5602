//! Scenes and prefabs as ordinary nodes, and the components that those were saved with.
//!
//! What draws becomes the node's kind. Everything else is a [`Behaviour`], which the [stage](stage) runs in each frame.

mod animation;
mod audio_source;
mod button;
mod canvas;
mod instance;
mod label;
mod layout;
mod mask;
mod node_properties;
mod particles;
mod script;
mod skeleton;
mod sprite;
mod stage;
mod widget;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use button::Clicked;
pub use script::{Call, IScript};

pub(super) use instance::instantiate;
pub(super) use node_properties::set_node_property;
pub(super) use script::{Registry, call_scripts};

use super::assets::Loader;
use super::{Properties, Uuid, Value};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::scene::{SceneNode, WeakNode};
use stage::Phase;

/// One component of a node from a scene or a prefab. The node owns it.
pub struct Component {
    class: String,
    script: Option<Uuid>,
    node: WeakNode,
    loader: Rc<Loader>,
    is_enabled: Cell<bool>,
    /// Whether it was enabled, on a node that was shown in a scene, when it was last looked at.
    is_on: Cell<bool>,
    properties: RefCell<Properties>,
    /// `None` for one that is only data.
    behaviour: RefCell<Option<Box<dyn Behaviour>>>,
}

/// What a component does.
#[expect(unused_variables, reason = "the names are for implementers")]
trait Behaviour: Any {
    /// Reads the component's properties: once the tree has been made, and after each change.
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()>;

    /// When it is to be run in each frame, if it is.
    fn phase(&self) -> Option<Phase> {
        None
    }

    /// Is told when the component comes on or goes off.
    fn switch(&mut self, own: &Component, node: &SceneNode, is_on: bool) {}

    fn update(&mut self, own: &Component, node: &SceneNode) {}
}

impl Component {
    /// Its class as it was saved, such as `cc.Sprite`. A script's is its uuid in 23 characters.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Its script, if it has one.
    pub fn script(&self) -> Option<Uuid> {
        self.script
    }

    /// Its own switch. It only acts while its node is shown, too.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled.get()
    }

    /// Switches it on or off.
    pub fn set_enabled(&self, enabled: bool) {
        if self.is_enabled.replace(enabled) != enabled {
            self.apply().unwrap_or_else(|error| log::warn!("{error}"));
        }
    }

    /// As they were saved or last [set](Self::set), under the names that Creator's scripts use.
    pub fn properties(&self) -> Properties {
        self.properties.borrow().clone()
    }

    /// Changes a property, as a script in Creator would: `button.set("interactable", false)`.
    ///
    /// # Errors
    /// The value is of the wrong type, and nothing has changed.
    pub fn set(&self, name: &str, value: impl Into<Value>) -> Result<()> {
        let (before, value) = (self.properties(), value.into());
        if let ("enabled", Value::Flag(enabled)) = (name, &value) {
            self.set_enabled(*enabled);
        } else if *before.get(name) != value {
            Rc::make_mut(&mut self.properties.borrow_mut().0).insert(name.trim_start_matches('_').into(), value);
            return self.apply().inspect_err(|_| _ = self.properties.replace(before));
        }
        Ok(())
    }

    /// For a clip, which would fail again in every frame.
    pub(super) fn animate(&self, name: &str, value: Value) {
        self.set(name, value)
            .unwrap_or_else(|error| self.loader.registry.warn_once(format!("a clip's track is left out: {error}")));
    }

    fn is(&self, name: &str) -> bool {
        let has_script = |uuid| Uuid::parse(name) == Some(uuid) || self.loader.database.script_name(uuid) == Some(name);
        self.class == name || self.script.is_some_and(has_script)
    }

    /// A behaviour that is in the middle of a call has made the change itself.
    fn apply(&self) -> Result<()> {
        let (Some(node), Ok(mut behaviour)) = (self.node.upgrade(), self.behaviour.try_borrow_mut()) else {
            return Ok(());
        };
        behaviour
            .as_mut()
            .map_or(Ok(()), |behaviour| behaviour.apply(self, &node))
            .map_err(|error| self.blame(&node, error))
    }

    fn blame(&self, node: &SceneNode, error: Error) -> Error {
        let name = self.script.and_then(|uuid| self.loader.database.script_name(uuid)).unwrap_or(&self.class);
        Error::new(error.kind(), format!("the {name} of the node {:?}: {error}", node.name()))
    }

    /// `None` if its behaviour is another, and an error if that is in the middle of a call.
    fn with<B: Behaviour, R>(&self, access: impl FnOnce(&mut B) -> R) -> Option<Result<R>> {
        match self.behaviour.try_borrow_mut() {
            Ok(mut behaviour) => (behaviour.as_deref_mut()? as &mut dyn Any).downcast_mut().map(access).map(Ok),
            Err(_) => Some(Err(Error::new(ErrorKind::Busy, "the component is in the middle of a call"))),
        }
    }
}

impl std::fmt::Debug for Component {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Component").field(&self.class).finish()
    }
}

impl SceneNode {
    /// The components that it was saved with, in order. `None` for a node that is not from a scene or a prefab.
    #[doc(alias = "getComponents")]
    pub fn components(&self) -> Option<Vec<Handle<Component>>> {
        stage::components_of(self).map(|components| components.to_vec())
    }

    /// Its first component of a class, such as `cc.Button`, or of a script, by name or uuid.
    #[doc(alias = "getComponent")]
    pub fn component(&self, name: &str) -> Option<Handle<Component>> {
        stage::components_of(self)?.iter().find(|component| component.is(name)).cloned()
    }

    fn needed_component(&self, class: &str) -> Result<Handle<Component>> {
        self.component(class)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, format!("the node {:?} has no {class}", self.name())))
    }
}
