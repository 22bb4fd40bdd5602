//! The export versions, and all the ways in which they are played differently.
//!
//! Only the readers ask which version a file has. Everything after them asks its [`Rules`].

use crate::base::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Version {
    #[default]
    V2_1,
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
    const ALL: [Self; 9] = [V2_1, V3_5, V3_6, V3_7, V3_8, V4_0, V4_1, V4_2, V4_3];

    pub(super) fn name(self) -> &'static str {
        ["2.1", "3.5", "3.6", "3.7", "3.8", "4.0", "4.1", "4.2", "4.3"][self as usize]
    }

    pub(super) fn exactly(numbers: (u32, u32)) -> Option<Self> {
        Self::ALL.into_iter().find(|version| numbers_of(version.name()) == Some(numbers))
    }

    pub(super) fn nearest(numbers: (u32, u32)) -> Option<Self> {
        match numbers {
            (2, _) => Some(V2_1),
            (3, ..5) => Some(V3_5),
            (3, 9..) => Some(V3_8),
            _ => Self::exactly(numbers),
        }
    }
}

/// The first two numbers of a version such as `3.5.03-beta`.
pub(super) fn numbers_of(text: &str) -> Option<(u32, u32)> {
    let (major, rest) = text.split_once('.')?;
    major.parse().ok().zip(rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok())
}

pub(super) fn unsupported(found: &str) -> Error {
    let known = "JSON is read for 2.1, 3.5 to 3.8 and 4.0 to 4.3, and .skel for 3.8 to 4.2";
    Error::new(ErrorKind::Unsupported, format!("this is an export of Spine {found}; {known}"))
}

/// How the bones and constraints are put in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ordering {
    /// All bones, and after each constraint whatever hangs on it again.
    #[default]
    Eager,
    /// Each bone when a constraint needs it.
    OnDemand,
}

/// How local values are found again for a bone whose world transform a constraint has edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Recovery {
    /// Lossy, and only when they are asked for.
    #[default]
    Late,
    /// Lossy.
    AtOnce,
    /// Lossy, with the other sign of shear, and minding how the bone inherits.
    ByInheritance,
    Exact,
}

/// How one animation fades into the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fading {
    /// The new one is laid over the old, and nothing returns to the setup pose.
    #[default]
    Overlay,
    /// Both fade, so the pose dips towards the setup pose.
    Dip,
    /// The old one keeps its weight for what the new one keys too.
    Hold,
    /// It keeps just so much that the weights add up.
    Balance,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rules {
    /// Bones inherit an angle, two scales and two flips, and never skew.
    pub(super) bones_stay_square: bool,
    pub(super) unscaled_bones_reflect_last: bool,
    pub(super) recovery: Recovery,
    pub(super) ordering: Ordering,
    /// Computing a bone again undoes what constraints did to it, and constraints compute the bones that they replace.
    pub(super) steps_start_afresh: bool,

    pub(super) ik_minds_inheritance: bool,
    pub(super) ik_minds_zero_length: bool,
    pub(super) two_bone_ik_stretches_evenly: bool,
    pub(super) two_bone_ik_needs_normal_bones: bool,
    pub(super) two_bone_ik_keeps_shear: bool,

    pub(super) negative_scale_mixes_act: bool,
    pub(super) local_transforms_wrap: bool,
    pub(super) local_transforms_shear: bool,

    pub(super) path_gaps_ignore_scale: bool,
    pub(super) path_gaps_scale_with_chain: bool,
    pub(super) path_gaps_stay_positive: bool,
    pub(super) lengthless_bones_keep_spacing: bool,
    pub(super) fixed_path_positions_stretch: bool,
    pub(super) path_starts_nudged: bool,
    pub(super) physics_is_smoothed: bool,

    pub(super) meshes_ignore_trimming: bool,
    pub(super) linked_meshes_keep_deforms: bool,
    pub(super) first_deform_is_whole: bool,
    pub(super) rotation_keys_go_the_short_way: bool,

    pub(super) fading: Fading,
    pub(super) has_additive_tracks: bool,
    pub(super) outgoing_attachments_act: bool,
}

impl Rules {
    pub(super) fn of(version: Version) -> Self {
        let between = |first, last| (first..=last).contains(&version);
        Self {
            bones_stay_square: version == V2_1,
            unscaled_bones_reflect_last: version == V3_5,
            recovery: match version {
                V4_0 | V4_1 => Recovery::AtOnce,
                V4_2 => Recovery::ByInheritance,
                V4_3 => Recovery::Exact,
                _ => Recovery::Late,
            },
            ordering: if between(V3_5, V4_2) { Ordering::OnDemand } else { Ordering::Eager },
            steps_start_afresh: between(V3_5, V3_8),

            ik_minds_inheritance: version >= V3_8,
            ik_minds_zero_length: version >= V3_8,
            two_bone_ik_stretches_evenly: version >= V4_0,
            two_bone_ik_needs_normal_bones: version >= V4_2,
            two_bone_ik_keeps_shear: version >= V4_3,

            negative_scale_mixes_act: version >= V4_0,
            local_transforms_wrap: version < V4_2,
            local_transforms_shear: version >= V4_0,

            path_gaps_ignore_scale: version == V3_5,
            path_gaps_scale_with_chain: version == V3_6,
            path_gaps_stay_positive: version >= V4_3,
            lengthless_bones_keep_spacing: version >= V4_0,
            fixed_path_positions_stretch: between(V3_7, V3_8),
            path_starts_nudged: between(V3_5, V3_6),
            physics_is_smoothed: version >= V4_3,

            meshes_ignore_trimming: version < V3_7,
            linked_meshes_keep_deforms: version >= V4_0,
            first_deform_is_whole: version <= V3_6,
            rotation_keys_go_the_short_way: version < V4_0,

            fading: match version {
                V2_1 => Fading::Overlay,
                V3_5 => Fading::Dip,
                V4_3 => Fading::Balance,
                _ => Fading::Hold,
            },
            has_additive_tracks: version >= V3_7,
            outgoing_attachments_act: version >= V3_8,
        }
    }
}
