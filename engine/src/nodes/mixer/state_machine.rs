//! State machines: named motions, and the transitions between them.
//!
//! A condition reads only parameters and the current motion's end. Parameters change only between updates, so the time
//! of the next transition is known in advance, and does not depend on the frame rate.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::active_motion::ActiveMotion;
use super::clips::ClipList;
use super::fade::Fade;
use super::layer::Layer;
use super::parameters::{ParameterId, Parameters};
use super::{MixerLayer, Motion};
use crate::base::{Error, ErrorKind, Result};

/// States that each play a motion, and transitions that choose between them. Give it to a layer with
/// [`MixerLayer::set_state_machine`]. Any number of nodes can be given the same one.
///
/// ```
/// # use marshlight::prelude::*;
/// let machine = StateMachine::new()
///     .with_state("stand", "idle")
///     .with_state("jump", Motion::clip("jump").once())
///     .with_transition(StateTransition::new("stand", "jump").on_trigger("jump").with_fade_ms(100))
///     .with_transition(StateTransition::new("jump", "stand").at_end().with_fade_ms(200));
/// ```
#[doc(alias = "AnimatorController")]
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct StateMachine<'a> {
    states: Vec<NamedMotion<'a>>,
    transitions: Vec<StateTransition<'a>>,
}

#[derive(Clone, Copy, Debug)]
struct NamedMotion<'a> {
    name: &'a str,
    motion: Motion<'a>,
}

/// A way from one state of a [`StateMachine`] to another. It is taken as soon as all of its conditions hold.
#[derive(Clone, Debug)]
#[must_use]
pub struct StateTransition<'a> {
    from: Option<&'a str>,
    to: &'a str,
    conditions: Vec<Condition<&'a str>>,
    waits_for_end: bool,
    fade_ms: Option<u64>,
}

/// A test of one parameter, which `P` gives by name or by index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition<P> {
    pub(super) parameter: P,
    pub(super) test: ConditionTest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ConditionTest {
    Above(f32),
    Below(f32),
    Flag(bool),
    Triggered,
}

impl<'a> StateMachine<'a> {
    /// A machine with no states.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a state, which starts `motion` whenever it is entered. The machine starts in its first state.
    pub fn with_state(mut self, name: &'a str, motion: impl Into<Motion<'a>>) -> Self {
        self.states.push(NamedMotion { name, motion: motion.into() });
        self
    }

    /// Adds a transition. Of those that can be taken at the same moment, the one that was added first is taken.
    pub fn with_transition(mut self, transition: StateTransition<'a>) -> Self {
        self.transitions.push(transition);
        self
    }

    fn resolve(&self, clips: ClipList<'_>, parameters: &mut Parameters) -> Result<StateGraph> {
        if self.states.is_empty() {
            return Err(Error::new(ErrorKind::InvalidCall, "a state machine needs at least one state"));
        }
        let mut graph = StateGraph::default();
        for &NamedMotion { name, motion } in &self.states {
            if graph.state_indices.contains_key(name) {
                return Err(Error::new(ErrorKind::InvalidCall, format!("there are two states named {name:?}")));
            }
            let fade_ms = motion.fade_ms;
            graph.add_state(State { name: name.to_owned(), motion: motion.resolve(clips, parameters)?, fade_ms });
        }
        for transition in &self.transitions {
            let transition = transition.resolve(&graph, parameters)?;
            graph.transitions.push(transition);
        }
        Ok(graph)
    }
}

impl<'a> StateTransition<'a> {
    /// A transition between the states of these names. From a state to itself, it restarts the state's motion.
    pub fn new(from: &'a str, to: &'a str) -> Self {
        Self { from: Some(from), ..Self::from_any(to) }
    }

    /// A transition from every state but `to` itself.
    pub fn from_any(to: &'a str) -> Self {
        Self { from: None, to, conditions: Vec::new(), waits_for_end: false, fade_ms: None }
    }

    /// Requires the [parameter](crate::nodes::AnimatedMeshNode::set_parameter) to be greater than `threshold`.
    pub fn when_above(self, parameter: &'a str, threshold: f32) -> Self {
        self.with_condition(parameter, ConditionTest::Above(threshold))
    }

    /// Requires the parameter to be less than `threshold`.
    pub fn when_below(self, parameter: &'a str, threshold: f32) -> Self {
        self.with_condition(parameter, ConditionTest::Below(threshold))
    }

    /// Requires the [flag](crate::nodes::AnimatedMeshNode::set_flag) to have this value. Any number but 0 is `true`.
    pub fn when_flag(self, flag: &'a str, value: bool) -> Self {
        self.with_condition(flag, ConditionTest::Flag(value))
    }

    /// Requires the [trigger](crate::nodes::AnimatedMeshNode::trigger) to have been fired since the last update.
    pub fn on_trigger(self, trigger: &'a str) -> Self {
        self.with_condition(trigger, ConditionTest::Triggered)
    }

    /// Requires the state's motion to be at its end. A looping motion is at its end each time that it wraps.
    #[doc(alias = "exit_time")]
    pub fn at_end(self) -> Self {
        Self { waits_for_end: true, ..self }
    }

    /// Cross-fades over this time. The default is the [fade](Motion::with_fade_ms) of the new state's motion.
    pub fn with_fade_ms(self, fade_ms: u64) -> Self {
        Self { fade_ms: Some(fade_ms), ..self }
    }

    fn with_condition(mut self, parameter: &'a str, test: ConditionTest) -> Self {
        self.conditions.push(Condition { parameter, test });
        self
    }

    fn resolve(&self, graph: &StateGraph, parameters: &mut Parameters) -> Result<Transition> {
        let from = self.from.map(|name| graph.find(name)).transpose()?;
        let to = graph.find(self.to)?;
        let mut conditions = Vec::new();
        for &Condition { parameter: name, test } in &self.conditions {
            let parameter = match test {
                ConditionTest::Above(threshold) | ConditionTest::Below(threshold) if threshold.is_nan() => {
                    return Err(Error::new(
                        ErrorKind::InvalidCall,
                        format!("the threshold of {name:?} is not a number"),
                    ));
                }
                ConditionTest::Triggered => parameters.declare_trigger(name),
                _ => parameters.declare(name),
            };
            conditions.push(Condition { parameter, test });
        }
        let fade_ms = self.fade_ms.unwrap_or(graph.states[to].fade_ms);
        Ok(Transition { from, to, conditions, waits_for_end: self.waits_for_end, fade_ms })
    }
}

/// A [`StateMachine`] on a layer.
#[derive(Clone, Debug)]
pub(super) struct RunningStateMachine {
    pub(super) graph: Arc<StateGraph>,
    /// An index into the graph's states.
    pub(super) current: usize,
}

/// A [`StateMachine`] whose names have been looked up for one node.
#[derive(Debug, Default)]
pub(super) struct StateGraph {
    pub(super) states: Vec<State>,
    /// The index of the first state that has each name.
    state_indices: BTreeMap<String, usize>,
    pub(super) transitions: Vec<Transition>,
}

#[derive(Debug)]
pub(super) struct State {
    pub(super) name: String,
    /// Cloned and started each time that the state is entered.
    pub(super) motion: ActiveMotion,
    pub(super) fade_ms: u64,
}

#[derive(Debug)]
pub(super) struct Transition {
    pub(super) from: Option<usize>,
    pub(super) to: usize,
    pub(super) conditions: Vec<Condition<ParameterId>>,
    pub(super) waits_for_end: bool,
    pub(super) fade_ms: u64,
}

/// The transition that a layer takes next, unless a parameter changes first.
#[derive(Clone, Copy)]
struct DueTransition {
    to: usize,
    fade: Fade,
    uses_trigger: bool,
}

impl StateGraph {
    pub(super) fn add_state(&mut self, state: State) {
        self.state_indices.entry(state.name.clone()).or_insert(self.states.len());
        self.states.push(state);
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.state_indices.get(name).copied().ok_or_else(|| {
            let names: Vec<_> = self.states.iter().map(|state| &state.name).collect();
            Error::new(ErrorKind::NotFound, format!("there is no state {name:?}; there are {names:?}"))
        })
    }
}

impl Transition {
    fn leaves(&self, state: usize) -> bool {
        self.from.map_or(self.to != state, |from| from == state)
    }

    fn conditions_hold(&self, parameters: &Parameters, sees_triggers: bool) -> bool {
        self.conditions.iter().all(|&Condition { parameter, test }| match test {
            ConditionTest::Above(threshold) => parameters.value(parameter) > threshold,
            ConditionTest::Below(threshold) => parameters.value(parameter) < threshold,
            ConditionTest::Flag(value) => (parameters.value(parameter) != 0.0) == value,
            ConditionTest::Triggered => sees_triggers && parameters.is_triggered(parameter),
        })
    }
}

impl Layer {
    /// Takes the transitions that are due at `now_ms`, while any are left. Returns the time of the next one.
    pub(super) fn take_transitions(
        &mut self,
        now_ms: u64,
        mixer_speed: f32,
        parameters: &Parameters,
        transitions_left: &mut u32,
    ) -> Option<u64> {
        let mut sees_triggers = true;
        while *transitions_left > 0 {
            let due = self.next_transition(now_ms, parameters, sees_triggers)?;
            if due.fade.start_ms > now_ms {
                return Some(due.fade.start_ms);
            }
            self.enter_state(due.to, due.fade, mixer_speed, parameters);
            sees_triggers &= !due.uses_trigger;
            *transitions_left -= 1;
        }
        None
    }

    fn next_transition(&self, now_ms: u64, parameters: &Parameters, sees_triggers: bool) -> Option<DueTransition> {
        let machine = self.state_machine.as_ref()?;
        let open = machine.graph.transitions.iter().filter(|transition| {
            transition.leaves(machine.current) && transition.conditions_hold(parameters, sees_triggers)
        });
        let timed = open.filter_map(|transition| {
            let start_ms = if transition.waits_for_end { self.current().lead().next_end_ms(now_ms)? } else { now_ms };
            Some(DueTransition {
                to: transition.to,
                fade: Fade::new(start_ms, transition.fade_ms),
                uses_trigger: transition.conditions.iter().any(|condition| condition.test == ConditionTest::Triggered),
            })
        });
        timed.min_by_key(|due| due.fade.start_ms)
    }

    fn state_name(&self) -> Option<&str> {
        self.state_machine.as_ref().map(|machine| &*machine.graph.states[machine.current].name)
    }

    fn enter_state(&mut self, state: usize, fade: Fade, mixer_speed: f32, parameters: &Parameters) {
        if let Some(machine) = &mut self.state_machine {
            machine.current = state;
            let motion = machine.graph.states[state].motion.clone();
            self.start(motion, fade, mixer_speed, parameters);
        }
    }
}

impl MixerLayer<'_> {
    /// Lets a state machine choose the layer's motions, and enters its first state. [`play`](Self::play) and
    /// [`stop`](Self::stop) remove the machine again.
    ///
    /// The conditions are tested when the node's time next moves, so several parameters can be set as one change.
    ///
    /// # Errors
    /// The machine has no state or two of one name, a transition names a state that is not there, or a state's motion
    /// cannot be played.
    pub fn set_state_machine(self, machine: &StateMachine<'_>) -> Result<()> {
        self.node.try_edit_mixer(|mixer, mesh| {
            let graph = machine.resolve(mixer.added_clips.with(mesh), &mut mixer.parameters)?;
            let fade = Fade::new(mixer.time_ms, graph.states[0].fade_ms);
            let position = mixer.insert_layer(self.index);
            let layer = &mut mixer.layers[position];
            layer.state_machine = Some(RunningStateMachine { graph: Arc::new(graph), current: 0 });
            layer.enter_state(0, fade, mixer.speed, &mixer.parameters);
            Ok(())
        })
    }

    /// The name of the state machine's current state. During a transition's fade, that is the new state.
    pub fn state(self) -> Option<String> {
        self.read(None, |layer, _| layer.state_name().map(str::to_owned))
    }

    /// Whether the state machine's current state has this name.
    pub fn is_in_state(self, name: &str) -> bool {
        self.read(false, |layer, _| layer.state_name() == Some(name))
    }

    /// Enters a state now, whatever the transitions say, and cross-fades over `fade_ms`.
    ///
    /// # Errors
    /// The layer has no state machine, or the machine has no such state.
    pub fn set_state(self, name: &str, fade_ms: u64) -> Result<()> {
        self.node.try_edit_mixer(|mixer, _| {
            let position = mixer.insert_layer(self.index);
            let layer = &mut mixer.layers[position];
            let Some(machine) = &layer.state_machine else {
                return Err(Error::new(ErrorKind::InvalidCall, format!("layer {} has no state machine", self.index)));
            };
            let state = machine.graph.find(name)?;
            let fade = Fade::new(mixer.time_ms, fade_ms);
            layer.enter_state(state, fade, mixer.speed, &mixer.parameters);
            Ok(())
        })
    }
}
