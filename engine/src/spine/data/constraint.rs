//! The setup data of constraints. `spine::constraints` has their solvers.

use crate::spine::bone::Channel;

/// The type of a constraint.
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
    /// Constraints run by ascending order, under `UpdateOrder::OnDemand`.
    pub(in crate::spine) order: i32,
    /// Whether the constraint is active only while a skin that lists it is in use.
    pub(in crate::spine) skin_required: bool,
    /// The constrained bones. For a slider, the bones that its animation keys.
    pub(in crate::spine) bones: Vec<usize>,
    pub(in crate::spine) setup: ConstraintPose,
    pub(in crate::spine) settings: ConstraintSettings,
}

/// The values of a constraint that timelines can key.
///
/// | kind | `values` |
/// | --- | --- |
/// | IK | mix, softness |
/// | transform | the mixes, in the order of `Channel` |
/// | path | rotate mix, x mix, y mix, position, spacing |
/// | physics | in the order of `PHYSICS_VALUE_NAMES` |
/// | slider | mix, time |
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::spine) struct ConstraintPose {
    pub(in crate::spine) values: [f32; 7],
    pub(in crate::spine) ik: IkFlags,
}

// Indices into `ConstraintPose::values`.
pub(in crate::spine) const IK_MIX: usize = 0;
pub(in crate::spine) const IK_SOFTNESS: usize = 1;
pub(in crate::spine) const PHYSICS_MIX: usize = 6;
pub(in crate::spine) const PATH_POSITION: usize = 3;
pub(in crate::spine) const PATH_SPACING: usize = 4;
pub(in crate::spine) const SLIDER_MIX: usize = 0;
pub(in crate::spine) const SLIDER_TIME: usize = 1;
pub(in crate::spine) const PHYSICS_VALUE_NAMES: [&str; 7] =
    ["inertia", "strength", "damping", "mass", "wind", "gravity", "mix"];

impl ConstraintPose {
    /// The values that `first_values` does not reach are 0.
    pub(in crate::spine) fn new(first_values: impl IntoIterator<Item = f32>) -> Self {
        let mut pose = Self::default();
        for (slot, value) in pose.values.iter_mut().zip(first_values) {
            *slot = value;
        }
        pose
    }
}

/// The keyable switches of an IK constraint.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::spine) struct IkFlags {
    /// Whether the lower of two bones bends anticlockwise.
    pub(in crate::spine) bend_positive: bool,
    /// Whether a single bone is scaled down when the target is nearer than its tip.
    pub(in crate::spine) compress: bool,
    /// Whether bones are scaled up when the target is out of reach.
    pub(in crate::spine) stretch: bool,
}

/// The part of a constraint that depends on its type and cannot be keyed.
#[derive(Debug)]
pub(in crate::spine) enum ConstraintSettings {
    Ik { target: usize, scale_y_mode: ScaleYMode },
    Transform(TransformConstraint),
    Path(PathConstraint),
    Physics(PhysicsConstraint),
    Slider(Slider),
}

/// What happens to a bone's y scale when a constraint scales the bone along x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spine) enum ScaleYMode {
    Unchanged,
    /// The y scale changes by the same factor.
    Uniform,
    /// The y scale changes inversely, as in squash and stretch.
    Volume,
}

impl ScaleYMode {
    pub(in crate::spine) const NAMES: [(&str, Self); 3] =
        [("none", Self::Unchanged), ("uniform", Self::Uniform), ("volume", Self::Volume)];
}

#[derive(Debug)]
pub(in crate::spine) struct TransformConstraint {
    /// The bone that is read, which exports before 4.3 call the target.
    pub(in crate::spine) source: usize,
    /// Added to the source's values, in the order of `Channel`.
    pub(in crate::spine) offsets: [f32; 6],
    pub(in crate::spine) reads_local: bool,
    pub(in crate::spine) writes_local: bool,
    /// Exports before 4.3 call this relative.
    pub(in crate::spine) is_additive: bool,
    /// `None` before 4.3, where each channel of the source goes to the same channel of the constrained bones.
    pub(in crate::spine) mappings: Option<Vec<Mapping>>,
}

/// Drives one channel of the constrained bones from a channel of the source:
/// `to_offset + (value - from_offset) * scale`.
#[derive(Debug)]
pub(in crate::spine) struct Mapping {
    pub(in crate::spine) from: Channel,
    pub(in crate::spine) from_offset: f32,
    pub(in crate::spine) to: Channel,
    pub(in crate::spine) to_offset: f32,
    pub(in crate::spine) scale: f32,
    /// If set, the result is clamped to lie between `to_offset` and this limit.
    pub(in crate::spine) limit: Option<f32>,
}

#[derive(Debug)]
pub(in crate::spine) struct PathConstraint {
    /// The slot that shows the path attachment.
    pub(in crate::spine) slot: usize,
    /// Whether the position is a fraction of the path's length, instead of a distance.
    pub(in crate::spine) position_is_percent: bool,
    pub(in crate::spine) spacing_mode: SpacingMode,
    pub(in crate::spine) rotate_mode: RotateMode,
    /// Added to the rotation of each constrained bone.
    pub(in crate::spine) offset_degrees: f32,
}

/// How a path constraint turns its spacing value into the gap between two bones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spine) enum SpacingMode {
    Length,
    Fixed,
    Percent,
    Proportional,
}

impl SpacingMode {
    pub(in crate::spine) const NAMES: [(&str, Self); 4] = [
        ("length", Self::Length),
        ("fixed", Self::Fixed),
        ("percent", Self::Percent),
        ("proportional", Self::Proportional),
    ];
}

/// How a path constraint rotates its bones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spine) enum RotateMode {
    /// Along the path's tangent.
    Tangent,
    /// Towards the next bone's point on the path.
    Chain,
    /// As `Chain`, and each bone is scaled to reach that point.
    ChainScale,
}

impl RotateMode {
    pub(in crate::spine) const NAMES: [(&str, Self); 3] =
        [("tangent", Self::Tangent), ("chain", Self::Chain), ("chainScale", Self::ChainScale)];
}

#[derive(Debug)]
pub(in crate::spine) struct PhysicsConstraint {
    /// How strongly the simulation affects x, y, rotation, x scale and x shear.
    pub(in crate::spine) amounts: [f32; 5],
    /// The highest speed of the bone that the simulation reacts to, in units per second.
    pub(in crate::spine) limit: f32,
    pub(in crate::spine) steps_per_second: u8,
    /// For each value of the `ConstraintPose`, whether it follows the global timelines, which name no constraint.
    pub(in crate::spine) is_global: [bool; 7],
    pub(in crate::spine) scale_y_mode: ScaleYMode,
}

/// A constraint that applies an animation at a time chosen by a bone or by a keyed value.
#[derive(Debug)]
pub(in crate::spine) struct Slider {
    pub(in crate::spine) animation: usize,
    pub(in crate::spine) is_additive: bool,
    pub(in crate::spine) loops: bool,
    pub(in crate::spine) bone_input: Option<BoneInput>,
}

/// The channel of a bone that drives a slider. The time is `to + (value - from) * scale`.
#[derive(Debug)]
pub(in crate::spine) struct BoneInput {
    pub(in crate::spine) bone: usize,
    pub(in crate::spine) channel: Channel,
    pub(in crate::spine) is_local: bool,
    pub(in crate::spine) from: f32,
    pub(in crate::spine) to: f32,
    pub(in crate::spine) scale: f32,
}

impl Constraint {
    pub(in crate::spine) fn kind(&self) -> ConstraintKind {
        match self.settings {
            ConstraintSettings::Ik { .. } => ConstraintKind::Ik,
            ConstraintSettings::Transform(_) => ConstraintKind::Transform,
            ConstraintSettings::Path(_) => ConstraintKind::Path,
            ConstraintSettings::Physics(_) => ConstraintKind::Physics,
            ConstraintSettings::Slider(_) => ConstraintKind::Slider,
        }
    }

    /// Whether the constraint changes its bones' world transforms, rather than their local transforms.
    pub(in crate::spine) fn edits_world(&self) -> bool {
        match &self.settings {
            ConstraintSettings::Transform(transform) => !transform.writes_local,
            ConstraintSettings::Path(_) | ConstraintSettings::Physics(_) => true,
            ConstraintSettings::Ik { .. } | ConstraintSettings::Slider(_) => false,
        }
    }
}
