//! Rust types in place of a project's scripts.

use std::any::{Any, type_name};
use std::cell::RefCell;
use std::collections::HashSet;

use super::Component;
use super::behaviour::{Behaviour, Phase};
use super::component_list::components_of;
use super::property_reader::PropertyReader;
use crate::base::{Error, ErrorKind, Result};
use crate::creator::{Properties, Value};
use crate::scene::{SceneNode, WeakNode};
use crate::sprite::Font;

/// A Rust type that stands in for a script. See [`Assets::register_script`](crate::creator::Assets::register_script).
///
/// A script is dropped with its node. An error from any method but `create` is a warning.
///
/// A script is never cloned. [`SceneNode::duplicate`] calls `create` for the copy, with the component's present
/// properties, whose nodes point into the copy. The new script then gets its own `start`.
#[expect(unused_variables, reason = "the names are for implementers")]
pub trait IScript: Any {
    /// Makes the script from the properties that the editor saved, once all the nodes of its scene, prefab or duplicate
    /// are in place.
    ///
    /// # Errors
    /// Any. That scene, prefab or duplicate is then not added.
    #[doc(alias = "onLoad")]
    fn create(node: &SceneNode, properties: &Properties) -> Result<Self>
    where
        Self: Sized;

    /// Called before the first `update`. The other scripts of the scene or prefab exist by then.
    fn start(&mut self, node: &SceneNode) -> Result<()> {
        Ok(())
    }

    /// Called in each frame after the animators, in tree order, while the script is enabled and its node is visible and
    /// not paused. `seconds` is the time since the last call.
    fn update(&mut self, node: &SceneNode, seconds: f32) -> Result<()> {
        Ok(())
    }

    /// Called for a button's click event or a clip's frame event.
    fn on_call(&mut self, node: &SceneNode, call: &Call) -> Result<()> {
        Ok(())
    }

    /// Called when a clip, or [`Component::set`], has changed one of the script's properties.
    fn on_change(&mut self, node: &SceneNode, properties: &Properties) -> Result<()> {
        Ok(())
    }
}

/// A call of a script's method by name. It is also posted as an [`Event::custom`](crate::base::Event::custom), for
/// programs that have no scripts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The method's name.
    pub handler: String,
    /// A frame event's parameters, or a click event's custom data as text.
    pub arguments: Vec<Value>,
    /// The button, or the node that plays the clip.
    pub sender: WeakNode,
}

/// The script types and the system font that the program has registered with one `Assets`.
#[derive(Default)]
pub(in crate::creator) struct Registry {
    /// A later registration of the same script wins.
    scripts: RefCell<Vec<RegisteredScript>>,
    pub(in crate::creator) system_font: RefCell<Font>,
    logged_warnings: RefCell<HashSet<String>>,
}

struct RegisteredScript {
    /// The script's name or uuid.
    name: String,
    create: fn(&SceneNode, &Properties) -> Result<Box<dyn IScript>>,
}

impl Registry {
    pub(in crate::creator) fn register<S: IScript>(&self, name: &str) {
        self.scripts.borrow_mut().push(RegisteredScript {
            name: name.to_owned(),
            create: |node, properties| Ok(Box::new(S::create(node, properties)?)),
        });
    }

    /// Makes the script for a component that is not built in. Warns and returns `None` if no type is registered for it.
    pub(super) fn create_script(&self, component: &Component) -> Result<Option<Box<dyn Behaviour>>> {
        let Some(node) = component.node.upgrade() else { return Ok(None) };
        let create =
            self.scripts.borrow().iter().rfind(|entry| component.is_named(&entry.name)).map(|entry| entry.create);
        if let Some(create) = create {
            let script = create(&node, &component.properties()).map_err(|error| component.add_context(&node, error))?;
            return Ok(Some(Box::new(ScriptBehaviour { script, last_update_ms: None })));
        }
        if let Some(uuid) = component.script() {
            let name = component.loader.database.script_name(uuid).unwrap_or(uuid.as_str());
            self.warn_once(format!("no type is registered for the script {name}, so it is kept as data"));
        } else {
            component.warnings.warn(&format!("{} is not supported, so it is kept as data", component.class()));
        }
        Ok(None)
    }

    fn warn_once(&self, warning: String) {
        if !self.logged_warnings.borrow().contains(&warning) {
            log::warn!("{warning}");
            self.logged_warnings.borrow_mut().insert(warning);
        }
    }
}

struct ScriptBehaviour {
    script: Box<dyn IScript>,
    /// In the node's own time. `None` until the script has started.
    last_update_ms: Option<u64>,
}

impl Behaviour for ScriptBehaviour {
    fn apply(&mut self, component: &Component, node: &SceneNode, _: PropertyReader<'_>) -> Result<()> {
        self.script.on_change(node, &component.properties())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Update)
    }

    /// Time spent inactive is not passed to the next `update`.
    fn on_active_changed(&mut self, _: &Component, node: &SceneNode, _: bool) {
        if let Some(last_update_ms) = &mut self.last_update_ms {
            *last_update_ms = node.own_time_ms();
        }
    }

    fn update(&mut self, component: &Component, node: &SceneNode) {
        if node.is_paused_in_tree() {
            return;
        }
        let now_ms = node.own_time_ms();
        let outcome = match self.last_update_ms.replace(now_ms) {
            Some(last_ms) => self.script.update(node, now_ms.saturating_sub(last_ms) as f32 / 1000.0),
            None => self.script.start(node).and_then(|()| self.script.update(node, 0.0)),
        };
        if let Err(error) = outcome {
            warn_of_script_error(component, node, error);
        }
    }

    fn create_clone(&self) -> Option<Box<dyn Behaviour>> {
        None
    }
}

fn warn_of_script_error(component: &Component, node: &SceneNode, error: Error) {
    component.loader.registry.warn_once(component.add_context(node, error).to_string());
}

/// Passes `call` to the script of `component`, if it has one. Fails only if that script is in the middle of a call.
pub(super) fn deliver_call(component: &Component, call: &Call) -> Result<()> {
    let Some(node) = component.node.upgrade() else { return Ok(()) };
    let outcome =
        component.with_behaviour_as(|behaviour: &mut ScriptBehaviour| behaviour.script.on_call(&node, call))?;
    if let Some(Err(error)) = outcome {
        warn_of_script_error(component, &node, error);
    }
    Ok(())
}

impl SceneNode {
    /// Calls `access` with the node's first script of type `S`.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound) if the node has none, or [`Busy`](ErrorKind::Busy) inside a call of that
    /// script.
    pub fn with_script_mut<S: IScript, R>(&self, access: impl FnOnce(&mut S) -> R) -> Result<R> {
        let mut access = Some(access);
        let mut busy_error = None;
        for component in components_of(self).as_deref().unwrap_or_default() {
            let outcome = component.with_behaviour_as(|behaviour: &mut ScriptBehaviour| {
                let script = (&mut *behaviour.script as &mut dyn Any).downcast_mut()?;
                Some(access.take()?(script))
            });
            match outcome.map(Option::flatten) {
                Ok(Some(result)) => return Ok(result),
                Ok(None) => {}
                Err(error) => busy_error = Some(error),
            }
        }
        Err(busy_error.unwrap_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("the node {:?} has no {}", self.name(), type_name::<S>()))
        }))
    }
}
