//! The export versions, and every way in which they play differently.
//!
//! Only loading code asks for a file's [`Version`]. Playback code asks the [`Rules`], so that each difference has a
//! name.

use crate::base::{Error, ErrorKind};

/// The major and minor version of the editor that exported a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Version {
    #[default]
    V2_1,
    V3_4,
    V3_5,
    V3_6,
    V3_7,
    V3_8,
    V4_0,
    V4_1,
    V4_2,
    V4_3,
}

use Version::*;

impl Version {
    const ALL: [Self; 10] = [V2_1, V3_4, V3_5, V3_6, V3_7, V3_8, V4_0, V4_1, V4_2, V4_3];

    fn name(self) -> &'static str {
        ["2.1", "3.4", "3.5", "3.6", "3.7", "3.8", "4.0", "4.1", "4.2", "4.3"][self as usize]
    }

    /// 3.4 is played as 3.5, after `data::legacy` has given its constraints an order.
    fn played_as(self) -> Self {
        if self == V3_4 { V3_5 } else { self }
    }

    /// The name of the version whose rules play this version.
    pub(super) fn rules_name(self) -> &'static str {
        self.played_as().name()
    }

    pub(super) fn exactly(number: VersionNumber) -> Option<Self> {
        Self::ALL.into_iter().find(|version| VersionNumber::parse(version.name()) == Some(number))
    }

    /// As `exactly`, but any other 2.x or 3.x gets the closest known version.
    pub(super) fn nearest(number: VersionNumber) -> Option<Self> {
        match (number.major, number.minor) {
            (2, _) => Some(V2_1),
            (3, ..4) => Some(V3_4),
            (3, 9..) => Some(V3_8),
            _ => Self::exactly(number),
        }
    }
}

/// The first two numbers of a version string such as `3.5.03-beta`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct VersionNumber {
    major: u32,
    minor: u32,
}

impl VersionNumber {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (major, rest) = text.split_once('.')?;
        let minor = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
        Some(Self { major: major.parse().ok()?, minor: minor.parse().ok()? })
    }
}

pub(super) const READABLE_VERSIONS: &str =
    "JSON is read for 2.1, 3.4 to 3.8 and 4.0 to 4.3, and .skel for 3.4 to 3.8 and 4.0 to 4.3";

pub(super) fn unsupported(found: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("this is an export of Spine {found}; {READABLE_VERSIONS}"))
}

/// How bones and constraints are sorted into the update order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum UpdateOrder {
    /// All bones come first. After each constraint, the constrained bones and their descendants are updated again.
    #[default]
    Eager,
    /// A bone is updated when a constraint first needs it, and the remaining bones come last.
    OnDemand,
}

/// How a bone's local transform is recovered after a constraint has edited its world transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Recovery {
    /// Lossy, and put off until a later constraint reads the local transform.
    #[default]
    Lazy,
    /// Lossy, and done as soon as the world transform is edited.
    Immediate,
    /// As `Immediate`, with the opposite sign of shear, and taking the bone's inherit mode into account.
    ByInheritance,
    /// Lossless, and done by a step of the update order.
    Exact,
}

/// How one animation mixes (crossfades) into the next on a track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum MixMode {
    /// The new animation is laid over the old one, and nothing returns to the setup pose.
    #[default]
    Overlay,
    /// Both animations fade, so the pose dips towards the setup pose half way.
    Dip,
    /// The old animation keeps its full weight for the properties that the new one also keys.
    Hold,
    /// As `Hold`, but the old animation keeps only so much weight that the two weights add up to 1.
    Balance,
}

/// The behaviours that differ between versions. [`Rules::of`] says which version has which.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rules {
    /// Bones inherit an angle, two scales and two flips instead of a matrix. See `UnskewedTransform`.
    pub(super) bones_never_skew: bool,
    /// A `NoScale` bone under a reflected parent has its y axis negated after its own shear, not before.
    pub(super) no_scale_reflects_last: bool,
    pub(super) recovery: Recovery,
    pub(super) update_order: UpdateOrder,
    /// Updating a bone starts from its animated transform, which undoes earlier constraints. IK and local transform
    /// constraints update their own bones, which get no step before them.
    pub(super) bone_steps_reset_applied: bool,

    /// One-bone IK takes the bone's inherit mode into account.
    pub(super) ik_respects_inherit_mode: bool,
    /// Two-bone IK falls back to one-bone IK if the upper bone has no length.
    pub(super) ik_handles_zero_length: bool,
    /// Stretching two-bone IK follows the constraint's `ScaleYMode`, and puts the lower bone on the upper one's x axis.
    pub(super) two_bone_ik_stretch_scales_y: bool,
    /// Two-bone IK does nothing unless both bones have `Inherit::Normal`.
    pub(super) two_bone_ik_needs_normal_bones: bool,
    /// Two-bone IK keeps the upper bone's shear, instead of setting it to 0.
    pub(super) two_bone_ik_keeps_shear: bool,

    /// A transform constraint applies a negative scale mix, instead of skipping it.
    pub(super) negative_scale_mixes_apply: bool,
    /// A local transform constraint mixes rotation and shear by the shortest path.
    pub(super) local_transforms_wrap: bool,
    /// A local transform constraint that is not additive copies y shear.
    pub(super) local_transforms_shear: bool,

    /// The spacing value of a path constraint is not multiplied by the bones' world scale.
    pub(super) path_spacing_ignores_scale: bool,
    /// Fixed and percent spacing are multiplied by the bones' world scale only in `RotateMode::ChainScale`.
    pub(super) path_spacing_scales_with_chain: bool,
    /// In `SpacingMode::Length`, a bone's length plus the spacing is at least 0.
    pub(super) path_spacing_stays_positive: bool,
    /// The gap after a bone of zero length is the spacing value, instead of 0.
    pub(super) zero_length_bones_keep_spacing: bool,
    /// A fixed position on a constant-speed path is scaled by the path's present length over its setup length.
    pub(super) fixed_path_positions_stretch: bool,
    /// A curve parameter of exactly 0 is replaced by 0.0001.
    pub(super) path_avoids_parameter_zero: bool,
    /// Physics is interpolated between its fixed steps.
    pub(super) physics_is_smoothed: bool,

    /// A mesh's UVs span the trimmed atlas region, instead of the untrimmed image.
    pub(super) meshes_ignore_trimming: bool,
    /// A slot keeps its deform when it changes between meshes that share their timelines.
    pub(super) linked_meshes_keep_deforms: bool,
    /// A deform timeline is applied with weight 1 to a slot that has no deform yet.
    pub(super) first_deform_ignores_weight: bool,
    /// Rotation between two keys takes the shortest path, instead of the full difference.
    pub(super) rotation_keys_take_shortest_path: bool,

    pub(super) mix_mode: MixMode,
    /// Tracks above 0 may be additive.
    pub(super) has_additive_tracks: bool,
    /// An outgoing animation's attachment keys are applied, so that its deform timelines find their attachments.
    pub(super) outgoing_attachment_keys_apply: bool,
}

impl Rules {
    pub(super) fn of(version: Version) -> Self {
        let version = version.played_as();
        let between = |first, last| (first..=last).contains(&version);
        Self {
            bones_never_skew: version == V2_1,
            no_scale_reflects_last: version == V3_5,
            recovery: match version {
                V4_0 | V4_1 => Recovery::Immediate,
                V4_2 => Recovery::ByInheritance,
                V4_3 => Recovery::Exact,
                _ => Recovery::Lazy,
            },
            update_order: if between(V3_5, V4_2) { UpdateOrder::OnDemand } else { UpdateOrder::Eager },
            bone_steps_reset_applied: between(V3_5, V3_8),

            ik_respects_inherit_mode: version >= V3_8,
            ik_handles_zero_length: version >= V3_8,
            two_bone_ik_stretch_scales_y: version >= V4_0,
            two_bone_ik_needs_normal_bones: version >= V4_2,
            two_bone_ik_keeps_shear: version >= V4_3,

            negative_scale_mixes_apply: version >= V4_0,
            local_transforms_wrap: version < V4_2,
            local_transforms_shear: version >= V4_0,

            path_spacing_ignores_scale: version == V3_5,
            path_spacing_scales_with_chain: version == V3_6,
            path_spacing_stays_positive: version >= V4_3,
            zero_length_bones_keep_spacing: version >= V4_0,
            fixed_path_positions_stretch: between(V3_7, V3_8),
            path_avoids_parameter_zero: between(V3_5, V3_6),
            physics_is_smoothed: version >= V4_3,

            meshes_ignore_trimming: version < V3_7,
            linked_meshes_keep_deforms: version >= V4_0,
            first_deform_ignores_weight: version <= V3_6,
            rotation_keys_take_shortest_path: version < V4_0,

            mix_mode: match version {
                V2_1 => MixMode::Overlay,
                V3_5 => MixMode::Dip,
                V4_3 => MixMode::Balance,
                _ => MixMode::Hold,
            },
            has_additive_tracks: version >= V3_7,
            outgoing_attachment_keys_apply: version >= V3_8,
        }
    }
}
