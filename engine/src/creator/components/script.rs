//! Rust types in place of a project's scripts.

use std::any::{Any, type_name};
use std::cell::RefCell;
use std::collections::HashSet;

use super::stage::{self, Phase, Stage};
use super::{Behaviour, Component};
use crate::base::{Error, ErrorKind, Event, Result};
use crate::creator::{Properties, Value};
use crate::scene::{SceneNode, WeakNode};
use crate::sprite::Font;

/// What stands in for a script's component. See [`Assets::register_script`](crate::creator::Assets::register_script).
///
/// It is dropped with its node. An error from any method but `create` is a warning.
#[expect(unused_variables, reason = "the names are for implementers")]
pub trait IScript: Any {
    /// Makes it from what the editor saved, once all the nodes of its scene or prefab are in place.
    ///
    /// # Errors
    /// Any, and that scene or prefab is then not added.
    #[doc(alias = "onLoad")]
    fn create(node: &SceneNode, properties: &Properties) -> Result<Self>
    where
        Self: Sized;

    /// Called before the first `update`. The other scripts of its scene or prefab exist by then.
    fn start(&mut self, node: &SceneNode) -> Result<()> {
        Ok(())
    }

    /// Called in each frame after the animators, while it is enabled and its node is shown and not paused.
    fn update(&mut self, node: &SceneNode, seconds: f32) -> Result<()> {
        Ok(())
    }

    /// Called for a button's click event or a clip's frame event.
    fn on_call(&mut self, node: &SceneNode, call: &Call) -> Result<()> {
        Ok(())
    }

    /// Called when a clip, or [`Component::set`], has changed one of its properties.
    fn on_change(&mut self, node: &SceneNode, properties: &Properties) -> Result<()> {
        Ok(())
    }
}

/// A call of a script's method by name. It is also posted as an [`Event::custom`], for programs that have no scripts.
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

/// Calls wait until no script is running.
pub(super) struct Delivery {
    node: WeakNode,
    /// `None` for all of the node's.
    script: Option<String>,
    call: Call,
}

type Factory = fn(&SceneNode, &Properties) -> Result<Box<dyn IScript>>;

/// What the program has said about how components are to be made.
#[derive(Default)]
pub(in crate::creator) struct Registry {
    scripts: RefCell<Vec<(String, Factory)>>,
    pub(in crate::creator) system_font: RefCell<Font>,
    warnings: RefCell<HashSet<String>>,
}

struct Script {
    own: Box<dyn IScript>,
    /// `None` until it has started.
    updated_ms: Option<u64>,
}

impl Registry {
    pub(in crate::creator) fn register<S: IScript>(&self, script: &str) {
        self.scripts
            .borrow_mut()
            .push((script.to_owned(), |node, properties| Ok(Box::new(S::create(node, properties)?))));
    }

    pub(super) fn warn_once(&self, warning: String) {
        if !self.warnings.borrow().contains(&warning) {
            log::warn!("{warning}");
            self.warnings.borrow_mut().insert(warning);
        }
    }

    /// For a component that has no behaviour of ours.
    pub(super) fn create_script(&self, component: &Component) -> Result<()> {
        let Some(node) = component.node.upgrade().filter(|_| component.behaviour.borrow().is_none()) else {
            return Ok(());
        };
        let factory = self.scripts.borrow().iter().rfind(|(name, _)| component.is(name)).map(|entry| entry.1);
        if let Some(create) = factory {
            let own = create(&node, &component.properties()).map_err(|error| component.blame(&node, error))?;
            component.behaviour.replace(Some(Box::new(Script { own, updated_ms: None })));
        } else if let Some(uuid) = component.script {
            let name = component.loader.database.script_name(uuid).unwrap_or(uuid.as_str());
            self.warn_once(format!("no type is registered for the script {name}, so it is kept as data"));
        } else {
            self.warn_once(format!("{} is not supported, so it is kept as data", component.class));
        }
        Ok(())
    }
}

impl Behaviour for Script {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        self.own.on_change(node, &own.properties())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Act)
    }

    fn switch(&mut self, _: &Component, node: &SceneNode, _: bool) {
        self.updated_ms = self.updated_ms.map(|_| node.own_time_ms());
    }

    fn update(&mut self, own: &Component, node: &SceneNode) {
        if !node.is_frozen() {
            let (now_ms, before_ms) = (node.own_time_ms(), self.updated_ms.replace(node.own_time_ms()));
            let started = if before_ms.is_none() { self.own.start(node) } else { Ok(()) };
            let seconds = now_ms.saturating_sub(before_ms.unwrap_or(now_ms)) as f32 / 1000.0;
            report(own, node, started.and_then(|()| self.own.update(node, seconds)));
        }
    }
}

fn report(component: &Component, node: &SceneNode, outcome: Result<()>) {
    outcome.unwrap_or_else(|error| component.loader.registry.warn_once(component.blame(node, error).to_string()));
}

pub(in crate::creator) fn call_scripts(node: &SceneNode, script: Option<&str>, call: Call) {
    node.scene_manager().inspect(|scene| scene.post_event(Event::custom(call.clone())));
    if let Some(stage) = Stage::of(node)
        .filter(|_| stage::components_of(node).is_some_and(|all| all.iter().any(|it| it.script.is_some())))
    {
        stage.calls.borrow_mut().push_back(Delivery {
            node: node.downgrade(),
            script: script.map(str::to_owned),
            call,
        });
    }
}

pub(super) fn deliver_calls(stage: &Stage) {
    for Delivery { node, script, call } in stage.calls.take() {
        let Some((node, components)) =
            node.upgrade().and_then(|node| Some((node.grab(), stage::components_of(&node)?)))
        else {
            continue;
        };
        for component in components.iter().filter(|component| script.as_ref().is_none_or(|name| component.is(name))) {
            let outcome = component.with(|script: &mut Script| script.own.on_call(&node, &call));
            report(component, &node, outcome.and_then(Result::ok).unwrap_or(Ok(())));
        }
    }
}

impl SceneNode {
    /// Lets `access` use its first script of type `S`.
    ///
    /// # Errors
    /// It has none, or [`Busy`](ErrorKind::Busy) inside a call of that script.
    pub fn with_script_mut<S: IScript, R>(&self, access: impl FnOnce(&mut S) -> R) -> Result<R> {
        let (mut access, mut failure) = (Some(access), None);
        for component in stage::components_of(self).iter().flat_map(|components| components.iter()) {
            let used = component.with(|script: &mut Script| {
                let own = (&mut *script.own as &mut dyn Any).downcast_mut()?;
                Some(access.take()?(own))
            });
            match used {
                Some(Ok(Some(result))) => return Ok(result),
                Some(Err(busy)) => failure = Some(busy),
                _ => {}
            }
        }
        Err(failure.unwrap_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("the node {:?} has no {}", self.name(), type_name::<S>()))
        }))
    }
}
