//! What constraints are set up to do.

use crate::spine::bone::Channel;

/// What a constraint is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the editor's")]
pub enum ConstraintKind {
    Ik,
    Transform,
    Path,
    Physics,
    Slider,
}

#[derive(Debug)]
pub(in crate::spine) struct Constraint {
    pub(in crate::spine) name: String,
    pub(in crate::spine) order: i32,
    pub(in crate::spine) needs_skin: bool,
    /// Those that it moves.
    pub(in crate::spine) bones: Vec<usize>,
    pub(in crate::spine) setup: Dials,
    pub(in crate::spine) action: Action,
}

/// The values of a constraint that can be keyed.
///
/// | kind | `values` |
/// | --- | --- |
/// | IK | mix, softness |
/// | transform | the mixes, in the order of `Channel` |
/// | path | the mixes of rotation, x and y; position, spacing |
/// | physics | those of `PHYSICS_DIALS` |
/// | slider | mix, time |
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::spine) struct Dials {
    pub(in crate::spine) values: [f32; 7],
    pub(in crate::spine) ik: IkFlags,
}

pub(in crate::spine) const PATH_POSITION: usize = 3;
pub(in crate::spine) const PATH_SPACING: usize = 4;
pub(in crate::spine) const PHYSICS_DIALS: [&str; 7] =
    ["inertia", "strength", "damping", "mass", "wind", "gravity", "mix"];

impl Dials {
    pub(in crate::spine) fn new(first_values: impl IntoIterator<Item = f32>) -> Self {
        let mut dials = Self::default();
        dials.values.iter_mut().zip(first_values).for_each(|(dial, value)| *dial = value);
        dials
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::spine) struct IkFlags {
    pub(in crate::spine) bends_positively: bool,
    pub(in crate::spine) compresses: bool,
    pub(in crate::spine) stretches: bool,
}

#[derive(Debug)]
pub(in crate::spine) enum Action {
    Ik { target: usize, girth: Girth },
    Transform(Transform),
    Path(Path),
    Physics(Physics),
    Slider(Slider),
}

/// What becomes of a bone's y scale when it is stretched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spine) enum Girth {
    Kept,
    Uniform,
    Volume,
}

#[derive(Debug)]
pub(in crate::spine) struct Transform {
    pub(in crate::spine) source: usize,
    /// In the order of `Channel`.
    pub(in crate::spine) offsets: [f32; 6],
    pub(in crate::spine) reads_local: bool,
    pub(in crate::spine) writes_local: bool,
    pub(in crate::spine) is_additive: bool,
    /// `None` if each value goes to the same value of the bones.
    pub(in crate::spine) mappings: Option<Vec<Mapping>>,
}

#[derive(Debug)]
pub(in crate::spine) struct Mapping {
    pub(in crate::spine) from: Channel,
    pub(in crate::spine) from_offset: f32,
    pub(in crate::spine) to: Channel,
    pub(in crate::spine) to_offset: f32,
    pub(in crate::spine) scale: f32,
    /// If there is one, the result stays between it and `to_offset`.
    pub(in crate::spine) limit: Option<f32>,
}

#[derive(Debug)]
pub(in crate::spine) struct Path {
    pub(in crate::spine) slot: usize,
    pub(in crate::spine) position_is_fraction: bool,
    pub(in crate::spine) spacing: Spacing,
    pub(in crate::spine) heading: Heading,
    pub(in crate::spine) degrees: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spine) enum Spacing {
    Length,
    Fixed,
    Percent,
    Proportional,
}

impl Spacing {
    pub(in crate::spine) const NAMES: [(&str, Self); 4] = [
        ("length", Self::Length),
        ("fixed", Self::Fixed),
        ("percent", Self::Percent),
        ("proportional", Self::Proportional),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spine) enum Heading {
    Tangent,
    Chain,
    ChainScale,
}

impl Heading {
    pub(in crate::spine) const NAMES: [(&str, Self); 3] =
        [("tangent", Self::Tangent), ("chain", Self::Chain), ("chainScale", Self::ChainScale)];
}

#[derive(Debug)]
pub(in crate::spine) struct Physics {
    /// How much of its springs goes to x, y, rotation, x scale and x shear.
    pub(in crate::spine) amounts: [f32; 5],
    pub(in crate::spine) limit: f32,
    pub(in crate::spine) steps_a_second: u8,
    /// Which dials the timelines that name no constraint turn.
    pub(in crate::spine) is_global: [bool; 7],
    pub(in crate::spine) girth: Girth,
}

#[derive(Debug)]
pub(in crate::spine) struct Slider {
    pub(in crate::spine) animation: usize,
    pub(in crate::spine) is_additive: bool,
    pub(in crate::spine) loops: bool,
    pub(in crate::spine) knob: Option<Knob>,
}

/// The value of a bone that sets a slider's time.
#[derive(Debug)]
pub(in crate::spine) struct Knob {
    pub(in crate::spine) bone: usize,
    pub(in crate::spine) channel: Channel,
    pub(in crate::spine) is_local: bool,
    pub(in crate::spine) from: f32,
    pub(in crate::spine) to: f32,
    pub(in crate::spine) scale: f32,
}

impl Constraint {
    pub(in crate::spine) fn kind(&self) -> ConstraintKind {
        match self.action {
            Action::Ik { .. } => ConstraintKind::Ik,
            Action::Transform(_) => ConstraintKind::Transform,
            Action::Path(_) => ConstraintKind::Path,
            Action::Physics(_) => ConstraintKind::Physics,
            Action::Slider(_) => ConstraintKind::Slider,
        }
    }

    /// Whether it changes its bones' world transforms, and not their local values.
    pub(in crate::spine) fn edits_world(&self) -> bool {
        match &self.action {
            Action::Transform(transform) => !transform.writes_local,
            Action::Path(_) | Action::Physics(_) => true,
            Action::Ik { .. } | Action::Slider(_) => false,
        }
    }
}
