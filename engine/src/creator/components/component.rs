//! One Creator component: its class, its properties, and guarded access to its behaviour.
//!
//! A script's methods take `&mut self`, so the behaviour's cell is borrowed while user code runs. No other cell is, and
//! that one is only ever borrowed with `try_borrow_mut`, so a script may call anything.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::behaviour::{Behaviour, Phase};
use super::classes::create_behaviour;
use super::property_reader::{PropertyChange, PropertyReader};
use crate::base::{Error, ErrorKind, Handle, Result, try_finally};
use crate::creator::assets::Loader;
use crate::creator::document::script_uuid_of;
use crate::creator::warnings::Warnings;
use crate::creator::{Properties, Uuid, Value};
use crate::scene::{CloneMap, SceneNode, WeakNode};

/// One of the Creator components that a node of a scene or a prefab was saved with. The node owns it.
///
/// For components of your own types, see [`IComponent`](crate::scene::IComponent).
pub struct Component {
    class: String,
    script: Option<Uuid>,
    pub(super) node: WeakNode,
    pub(super) loader: Rc<Loader>,
    /// The warnings of the scene or prefab that the component was saved in.
    pub(super) warnings: Rc<Warnings>,
    is_enabled: Cell<bool>,
    /// What [`should_be_active`](Self::should_be_active) returned when the component last ran.
    pub(super) is_active: Cell<bool>,
    properties: RefCell<Properties>,
    /// Whether [`initialize`](Self::initialize) has still to be called.
    needs_initializing: Cell<bool>,
    /// Whether the node has been destroyed or the device closed.
    is_destroyed: Cell<bool>,
    /// `None` for a component that is only data. Only [`with_behaviour`](Self::with_behaviour) lends it out.
    behaviour: RefCell<Option<Box<dyn Behaviour>>>,
}

impl Component {
    /// The class as it was saved, such as `cc.Sprite`. A script's class is its uuid, compressed to 23 characters.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The uuid of the component's script, if it has one.
    pub fn script(&self) -> Option<Uuid> {
        self.script
    }

    /// Whether the component itself is enabled. An enabled component acts only while its node is visible.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled.get()
    }

    /// Enables or disables the component.
    pub fn set_enabled(&self, enabled: bool) {
        if self.is_enabled.replace(enabled) != enabled
            && let Err(error) = self.apply(None)
        {
            log::warn!("{error}");
        }
    }

    /// The properties as they were saved or last [set](Self::set), under the names that Creator's scripts use.
    pub fn properties(&self) -> Properties {
        self.properties.borrow().clone()
    }

    /// Changes a property, as a script in Creator would: `button.set("interactable", false)`.
    ///
    /// # Errors
    /// The value is of the wrong type. Nothing has changed then.
    pub fn set(&self, name: &str, value: impl Into<Value>) -> Result<()> {
        let before = self.properties();
        let value = value.into();
        if let ("enabled", Value::Flag(enabled)) = (name, &value) {
            self.set_enabled(*enabled);
            return Ok(());
        }
        if *before.get(name) == value {
            return Ok(());
        }
        let name = name.trim_start_matches('_');
        Rc::make_mut(&mut self.properties.borrow_mut().0).insert(name.into(), value);
        let change = PropertyChange { name, old_value: before.get(name), type_error: Cell::new(None) };
        let outcome = self.apply(Some(&change));
        if outcome.is_err() {
            self.properties.replace(before.clone());
        }
        outcome
    }

    /// As [`set`](Self::set), for a clip or a transition. A bad value would fail in every frame, so it gives one warning.
    pub(in crate::creator) fn set_or_warn(&self, name: &str, value: Value) {
        if let Err(error) = self.set(name, value) {
            let topic = format!("{}.{name}", self.class);
            self.warnings.warn_once(&topic, || format!("a clip's track is left out: {error}"));
        }
    }

    /// Whether `name` is the component's class, or its script's name or uuid.
    pub(super) fn is_named(&self, name: &str) -> bool {
        let names_script =
            |uuid| Uuid::parse(name) == Some(uuid) || self.loader.database.script_name(uuid) == Some(name);
        self.class == name || self.script.is_some_and(names_script)
    }

    /// Adds the names of the component and of its node to `error`.
    pub(super) fn add_context(&self, node: &SceneNode, error: Error) -> Error {
        let name = self.script.and_then(|uuid| self.loader.database.script_name(uuid)).unwrap_or(&self.class);
        Error::new(error.kind(), format!("the {name} of the node {:?}: {error}", node.name()))
    }
}

/// Creation, duplication and destruction.
impl Component {
    /// A component that has not been [initialized](Self::initialize) yet.
    pub(super) fn new(
        class: &str,
        properties: Properties,
        node: &SceneNode,
        loader: &Rc<Loader>,
        warnings: &Rc<Warnings>,
    ) -> Handle<Self> {
        let is_enabled = PropertyReader::new(&properties, class, node, warnings).flag_or("enabled", true);
        Self::into_handle(Self {
            class: class.to_owned(),
            script: script_uuid_of(class),
            node: node.downgrade(),
            loader: Rc::clone(loader),
            warnings: Rc::clone(warnings),
            is_enabled: Cell::new(is_enabled),
            is_active: Cell::new(false),
            properties: RefCell::new(properties),
            needs_initializing: Cell::new(true),
            is_destroyed: Cell::new(false),
            behaviour: RefCell::new(create_behaviour(class)),
        })
    }

    fn into_handle(self) -> Handle<Self> {
        let component = Handle::new(self);
        component.set_debug_name(&component.class);
        component
    }

    pub(super) fn has_behaviour(&self) -> bool {
        !matches!(self.with_behaviour(|_| ()), Ok(None))
    }

    /// Applies a built-in component's properties for the first time, or creates a script. Later calls do nothing.
    pub(super) fn initialize(&self) -> Result<()> {
        if !self.needs_initializing.replace(false) {
            return Ok(());
        }
        if self.has_behaviour() {
            return self.apply(None);
        }
        let script = self.loader.registry.create_script(self)?;
        // The script's `create` may have destroyed the node or closed the device.
        if !self.is_destroyed.get() {
            self.behaviour.replace(script);
        }
        Ok(())
    }

    /// The component for the copy of its node, with every reference to a node remapped.
    pub(super) fn duplicate(&self, map: &CloneMap) -> Handle<Self> {
        let Self {
            class,
            script,
            node,
            loader,
            warnings,
            is_enabled,
            is_active,
            properties,
            needs_initializing,
            is_destroyed: _,
            behaviour: _,
        } = self;
        let mut node = node.clone();
        map.remap(&mut node);
        let mut properties = properties.borrow().clone();
        map.remap(&mut properties);
        let mut cloned_behaviour = self.with_behaviour(|behaviour| behaviour.create_clone()).ok().flatten().flatten();
        if let Some(behaviour) = &mut cloned_behaviour {
            behaviour.remap_nodes(map);
        }

        // A script has no clone, and neither has a behaviour that is in the middle of a call. Both are made afresh.
        // A script that is inside its `create` is not, so one that duplicates its own node there does not recurse.
        let needs_initializing = needs_initializing.get() || (self.has_behaviour() && cloned_behaviour.is_none());
        // A copy that is laid out like its original stays so. The other components become active in the next frame,
        // and so play on load and register as cameras.
        let phase = cloned_behaviour.as_ref().and_then(|behaviour| behaviour.phase());
        let is_laid_out = is_active.get() && matches!(phase, Some(Phase::Canvas | Phase::Widget | Phase::Layout));
        Self::into_handle(Self {
            class: class.clone(),
            script: *script,
            node,
            loader: Rc::clone(loader),
            warnings: Rc::clone(warnings),
            is_enabled: is_enabled.clone(),
            is_active: Cell::new(is_laid_out),
            properties: RefCell::new(properties),
            needs_initializing: Cell::new(needs_initializing),
            is_destroyed: Cell::new(false),
            behaviour: RefCell::new(cloned_behaviour.or_else(|| create_behaviour(class))),
        })
    }

    /// Has the behaviour dropped at the next [`drop_behaviour_if_destroyed`](Self::drop_behaviour_if_destroyed).
    pub(super) fn mark_destroyed(&self) {
        self.is_destroyed.set(true);
    }

    /// A script may hold its own component, so the behaviour cannot wait for the component's last handle.
    pub(super) fn drop_behaviour_if_destroyed(&self) {
        if self.is_destroyed.get() {
            let behaviour = self.behaviour.try_borrow_mut().ok().and_then(|mut behaviour| behaviour.take());
            drop(behaviour);
        }
    }
}

/// Calling the behaviour.
impl Component {
    /// Has the behaviour read the properties. A behaviour that is in the middle of a call made the change itself,
    /// and is skipped.
    fn apply(&self, change: Option<&PropertyChange<'_>>) -> Result<()> {
        let Some(node) = self.node.upgrade() else { return Ok(()) };
        let properties = self.properties();
        let reader = PropertyReader::new(&properties, &self.class, &node, &self.warnings).with_change(change);
        let error = match self.with_behaviour(|behaviour| behaviour.apply(self, &node, reader)) {
            Ok(Some(Err(error))) => Some(error),
            _ => change.and_then(|change| change.type_error.take()),
        };
        error.map_or(Ok(()), |error| Err(self.add_context(&node, error)))
    }

    pub(super) fn phase(&self) -> Option<Phase> {
        self.with_behaviour(|behaviour| behaviour.phase()).ok()??
    }

    /// Whether the component is enabled, on a node that is visible in a scene.
    #[doc(alias = "enabledInHierarchy")]
    pub(super) fn should_be_active(&self, node: &SceneNode) -> bool {
        self.is_enabled() && node.is_in_scene() && node.is_truly_visible()
    }

    /// Runs the behaviour for one frame. A behaviour that is in the middle of a call misses the frame.
    pub(super) fn run(&self, node: &SceneNode) {
        _ = self.with_behaviour(|behaviour| {
            let is_active = self.should_be_active(node);
            if self.is_active.replace(is_active) != is_active {
                behaviour.on_active_changed(self, node, is_active);
            }
            if is_active {
                behaviour.update(self, node);
            }
        });
    }

    /// Calls `access` with the behaviour. Returns `None` if there is none, and an error if it is in the middle of a
    /// call.
    pub(super) fn with_behaviour<R>(&self, access: impl FnOnce(&mut dyn Behaviour) -> R) -> Result<Option<R>> {
        let call = |(): &mut ()| {
            let busy = |_| Error::new(ErrorKind::Busy, "the component is in the middle of a call");
            let mut behaviour = self.behaviour.try_borrow_mut().map_err(busy)?;
            Ok(behaviour.as_mut().map(|behaviour| access(&mut **behaviour)))
        };
        // A script that closes the device is dropped when it returns or panics.
        try_finally(&mut (), call, |()| self.drop_behaviour_if_destroyed())
    }

    /// As [`with_behaviour`](Self::with_behaviour), and also `None` if the behaviour is not a `B`.
    pub(super) fn with_behaviour_as<B: Behaviour, R>(&self, access: impl FnOnce(&mut B) -> R) -> Result<Option<R>> {
        self.with_behaviour(|behaviour| (behaviour as &mut dyn Any).downcast_mut().map(access)).map(Option::flatten)
    }
}

impl std::fmt::Debug for Component {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Component").field(&self.class).finish()
    }
}
