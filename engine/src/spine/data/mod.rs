//! Skeleton data: the one model that the readers of every version and format produce.
//!
//! Its parts refer to each other by index. Loading checks every index, so playback does not.

mod attachment;
mod builder;
mod constraint;
mod curve;
mod legacy;
mod names;
mod scaling;
mod skinning;
mod timeline;
mod timeline_builder;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use attachment::AttachmentKind;
pub use constraint::ConstraintKind;
pub use timeline::AnimationData;

pub(super) use attachment::{
    Appearance, Attachment, AttachmentContent, Frame, Influence, Mesh, Quad, RegionMapping, Sequence, Vertices,
};
pub(super) use builder::{Builder, MeshLink};
pub(super) use constraint::*;
pub(super) use curve::{Curve, Interpolation, Keyframe};
pub(super) use timeline::{
    DeformKey, ScalarProperty, SequenceKey, SequenceMode, SlotFolder, StepKey, StepKeys, Timeline,
};
pub(super) use timeline_builder::{DrawOrderOffset, MixChannels, TimelineBuilder};

use names::NameIndex;

use super::atlas::{Atlas, AtlasPage};
use super::bone::LocalTransform;
use super::version::{Rules, Version};
use crate::base::{Error, ErrorKind, Handle};
use crate::video::{BlendFunc, Texture};

/// The content of a skeleton file and its atlas. It never changes, so any number of [`Skeleton`](super::Skeleton)s can
/// share it.
#[derive(Default)]
pub struct SkeletonData {
    pub(super) content: Arc<SkeletonContent>,
    /// One for each atlas page, or none for data that is loaded without a device.
    pub(super) textures: Vec<Handle<Texture>>,
}

/// What the readers make of a skeleton file and its atlas. It has no handle, so worker threads can read it.
#[derive(Default)]
pub(super) struct SkeletonContent {
    pub(super) version: Version,
    /// The full version string of the file, if it has one.
    pub(super) editor_version: Option<String>,
    pub(super) rules: Rules,
    /// The length, in the skeleton's units, against which physics measures wind and gravity.
    pub(super) reference_scale: f32,
    /// Parents come before their children.
    pub(super) bones: Vec<BoneData>,
    pub(super) slots: Vec<SlotData>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) skins: Vec<Skin>,
    pub(super) default_skin: Option<usize>,
    pub(super) attachments: Vec<Attachment>,
    pub(super) events: Vec<EventData>,
    pub(super) animations: Vec<AnimationData>,
    pub(super) atlas: Atlas,
    names: NameIndex,
    pub(super) has_physics: bool,
    /// About how many vertices a skeleton draws: for each slot, those of its largest attachment.
    pub(super) typical_vertex_count: usize,
    pub(super) file: std::path::PathBuf,
}

/// A bone in the setup pose.
#[derive(Debug)]
pub struct BoneData {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    pub(super) length: f32,
    pub(super) setup: LocalTransform,
    /// Whether the bone is active only while a skin that lists it, or one of its descendants, is in use.
    pub(super) skin_required: bool,
}

impl BoneData {
    /// The bone's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of the parent in [`SkeletonData::bones`]. `None` for a root.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// The bone's length along its own x axis.
    pub fn length(&self) -> f32 {
        self.length
    }
}

/// A slot in the setup pose. A slot belongs to a bone, and shows at most one attachment at a time.
#[derive(Debug)]
pub struct SlotData {
    pub(super) name: String,
    pub(super) bone: usize,
    /// The tint's red, green, blue and alpha, followed by the dark colour's red, green and blue.
    pub(super) colors: [f32; 7],
    /// Whether the slot uses two-colour tinting, which the editor calls tint black.
    pub(super) has_dark: bool,
    pub(super) blend: BlendMode,
    pub(super) setup_placeholder: Option<PlaceholderId>,
    /// The names under which skins and timelines refer to this slot's attachments.
    pub(super) placeholders: FxHashMap<String, PlaceholderId>,
}

/// An interned skin placeholder: a slot together with a name, for which each skin may have an attachment. The public
/// API calls that name a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PlaceholderId(u32);

impl SlotData {
    /// The slot's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of the slot's bone in [`SkeletonData::bones`].
    pub fn bone(&self) -> usize {
        self.bone
    }

    /// How the slot is blended with what is behind it.
    pub fn blend_mode(&self) -> BlendMode {
        self.blend
    }
}

/// How a slot is blended with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum BlendMode {
    Normal,
    Additive,
    Multiply,
    Screen,
}

impl BlendMode {
    pub(super) const NAMES: [(&str, Self); 4] = [
        ("normal", Self::Normal),
        ("additive", Self::Additive),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
    ];

    /// `None` for `Normal`, which uses the node's blend function.
    pub(super) fn function(self) -> Option<BlendFunc> {
        match self {
            Self::Normal => None,
            Self::Additive => Some(BlendFunc::ADDITIVE),
            Self::Multiply => Some(BlendFunc::MULTIPLY),
            Self::Screen => Some(BlendFunc::SCREEN),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Skin {
    pub(super) name: String,
    /// Indices into `SkeletonData::attachments`.
    pub(super) attachments: FxHashMap<PlaceholderId, usize>,
    /// The bones and the constraints that the skin activates.
    pub(super) bones: Vec<usize>,
    pub(super) constraints: Vec<usize>,
}

/// An event: either its setup values, or the values of a key that fires it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the editor's")]
pub struct EventData {
    pub name: String,
    pub int: i32,
    pub float: f32,
    pub string: String,
    pub audio: Option<String>,
    pub volume: f32,
    pub balance: f32,
}

impl SkeletonData {
    /// The version of the editor that exported the file, such as `4.2.22`. `None` if the file does not say.
    pub fn version(&self) -> Option<&str> {
        self.content.editor_version.as_deref()
    }

    /// The version whose rules play this skeleton, such as `4.2`.
    pub fn rules_version(&self) -> &'static str {
        self.content.version.rules_name()
    }

    /// The bones, with parents before their children.
    pub fn bones(&self) -> &[BoneData] {
        &self.content.bones
    }

    /// The slots in the setup pose's draw order, from back to front.
    pub fn slots(&self) -> &[SlotData] {
        &self.content.slots
    }

    /// The animations, in the file's order.
    pub fn animations(&self) -> &[AnimationData] {
        &self.content.animations
    }

    /// The events, with their setup values.
    pub fn events(&self) -> &[EventData] {
        &self.content.events
    }

    /// The pages of the atlas.
    pub fn pages(&self) -> &[AtlasPage] {
        &self.content.atlas.pages
    }

    /// The names of the skins.
    pub fn skins(&self) -> impl Iterator<Item = &str> {
        self.content.skins.iter().map(|skin| &*skin.name)
    }

    /// The names of the constraints of one type.
    pub fn constraints(&self, kind: ConstraintKind) -> impl Iterator<Item = &str> {
        self.content
            .constraints
            .iter()
            .filter(move |constraint| constraint.kind() == kind)
            .map(|constraint| &*constraint.name)
    }
}

impl SkeletonContent {
    pub(super) fn into_data(self) -> SkeletonData {
        SkeletonData { content: Arc::new(self), textures: Vec::new() }
    }
}

pub(super) fn not_found(what: &str, name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("no {what} is named {name:?}"))
}

impl std::fmt::Debug for SkeletonData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "SkeletonData({:?}, {} bones)", self.content.file, self.content.bones.len())
    }
}
