//! The named values that drive a node's blend spaces and state machines.
//!
//! A parameter is never removed, because blend spaces and conditions refer to it by its index.

use std::collections::BTreeMap;

use super::Mixer;
use super::stored::StoredParameter;
use crate::base::{Error, ErrorKind, Result, check_finite};
use crate::nodes::AnimatedMeshNode;

#[derive(Clone, Debug, Default)]
pub(super) struct Parameters {
    list: Vec<Parameter>,
    by_name: BTreeMap<String, ParameterId>,
    /// Whether a trigger may have been fired since the last update.
    has_triggered: bool,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: String,
    value: f32,
    /// Whether a transition waits for a trigger of this name.
    is_trigger: bool,
    /// Whether the trigger has been fired since the last update.
    is_triggered: bool,
}

/// The index of a parameter in its node's [`Parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ParameterId(usize);

impl Parameters {
    /// The parameter with this name, which starts at 0 if it is new.
    pub(super) fn declare(&mut self, name: &str) -> ParameterId {
        self.find(name).unwrap_or_else(|| {
            self.list.push(Parameter { name: name.to_owned(), value: 0.0, is_trigger: false, is_triggered: false });
            let id = ParameterId(self.list.len() - 1);
            self.by_name.insert(name.to_owned(), id);
            id
        })
    }

    pub(super) fn declare_trigger(&mut self, name: &str) -> ParameterId {
        let id = self.declare(name);
        self.list[id.0].is_trigger = true;
        id
    }

    pub(super) fn value(&self, id: ParameterId) -> f32 {
        self.list[id.0].value
    }

    pub(super) fn is_triggered(&self, id: ParameterId) -> bool {
        self.list[id.0].is_triggered
    }

    pub(super) fn clear_triggers(&mut self) {
        if std::mem::take(&mut self.has_triggered) {
            for parameter in &mut self.list {
                parameter.is_triggered = false;
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn name(&self, id: ParameterId) -> &str {
        &self.list[id.0].name
    }

    pub(super) fn stored(&self) -> Vec<StoredParameter> {
        let store = |Parameter { name, value, is_trigger, is_triggered }| StoredParameter {
            name,
            value,
            is_trigger,
            is_triggered,
        };
        self.list.iter().cloned().map(store).collect()
    }

    pub(super) fn restored(stored: &[StoredParameter]) -> Self {
        let mut parameters = Self::default();
        for &StoredParameter { ref name, value, is_trigger, is_triggered } in stored {
            let id = parameters.declare(name);
            parameters.list[id.0] = Parameter { name: name.clone(), value, is_trigger, is_triggered };
            parameters.has_triggered |= is_triggered;
        }
        parameters
    }

    fn find(&self, name: &str) -> Option<ParameterId> {
        self.by_name.get(name).copied()
    }

    fn names(&self, of_triggers: bool) -> Vec<String> {
        let wanted = self.list.iter().filter(|parameter| parameter.is_trigger == of_triggers);
        wanted.map(|parameter| parameter.name.clone()).collect()
    }
}

impl Mixer {
    fn set_parameter(&mut self, name: &str, value: f32) {
        let id = self.parameters.declare(name);
        if std::mem::replace(&mut self.parameters.list[id.0].value, value) == value {
            return;
        }
        for layer in &mut self.layers {
            let speed = layer.speed_with(self.speed);
            for motion in layer.motions.iter_mut().filter(|motion| motion.depends_on(id)) {
                motion.retime(self.time_ms, speed, &self.parameters);
            }
        }
    }
}

/// Parameters, which all of a node's layers share.
impl AnimatedMeshNode {
    /// Sets a number that [blend spaces](super::BlendSpace) and [transitions](super::StateTransition) read by this name.
    /// A parameter that was never set is 0.
    #[doc(alias = "SetFloat")]
    pub fn set_parameter(&self, name: &str, value: f32) {
        let is_unchanged = self.read_mixer(false, |mixer, _| {
            mixer.parameters.find(name).is_some_and(|id| mixer.parameters.value(id) == value)
        });
        if !is_unchanged && check_finite("AnimatedMeshNode::set_parameter", &value) {
            self.edit_mixer(|mixer| mixer.set_parameter(name, value));
        }
    }

    /// Sets a parameter to 1 for `true` and to 0 for `false`.
    #[doc(alias = "SetBool")]
    pub fn set_flag(&self, name: &str, value: bool) {
        self.set_parameter(name, f32::from(u8::from(value)));
    }

    /// The value of a parameter, or 0 if it was never set.
    pub fn parameter(&self, name: &str) -> f32 {
        self.read_mixer(0.0, |mixer, _| mixer.parameters.find(name).map_or(0.0, |id| mixer.parameters.value(id)))
    }

    /// The names of the parameters that have been set, or that a blend space or a condition has read.
    pub fn parameter_names(&self) -> Vec<String> {
        self.read_mixer(Vec::new(), |mixer, _| mixer.parameters.names(false))
    }

    /// Fires a trigger for the transitions that [wait for it](super::StateTransition::on_trigger). Each layer takes at
    /// most one such transition. A trigger that no layer can use in the next update is forgotten.
    ///
    /// # Errors
    /// No state machine of this node has had a trigger of that name.
    #[doc(alias = "SetTrigger")]
    pub fn trigger(&self, name: &str) -> Result<()> {
        self.try_edit_mixer(|mixer, _| {
            let parameters = &mut mixer.parameters;
            let Some(id) = parameters.find(name).filter(|id| parameters.list[id.0].is_trigger) else {
                let cause = format!("there is no trigger {name:?}; there are {:?}", parameters.names(true));
                return Err(Error::new(ErrorKind::NotFound, cause));
            };
            parameters.list[id.0].is_triggered = true;
            parameters.has_triggered = true;
            Ok(())
        })
    }
}
