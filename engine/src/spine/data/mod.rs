//! The one model that every version's reader makes. All indices in it have been checked.

mod attachment;
mod builder;
mod constraint;
mod curve;
mod timeline;
mod timeline_builder;

use rustc_hash::FxHashMap;

pub use attachment::AttachmentKind;
pub use constraint::ConstraintKind;
pub use timeline::AnimationData;

pub(super) use attachment::{Attachment, Body, Influence, Look, Mesh, Picture, Points, Quad, Sequence};
pub(super) use builder::{Builder, Link};
pub(super) use constraint::*;
pub(super) use curve::{Curve, Key, Span};
pub(super) use timeline::{Displacements, Keyed, Playback, SequenceKey, Steps, Subject};
pub(super) use timeline_builder::{Mixes, TimelineBuilder};

use super::atlas::{Atlas, AtlasPage};
use super::bone::Local;
use super::version::{Rules, Version};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::video::{BlendFunc, Texture};

/// What a skeleton file and its atlas hold. It never changes, so any number of [`Skeleton`](super::Skeleton)s share one.
#[derive(Default)]
pub struct SkeletonData {
    pub(super) version: Version,
    pub(super) written_by: Option<String>,
    pub(super) rules: Rules,
    pub(super) reference_scale: f32,
    /// Parents first.
    pub(super) bones: Vec<BoneData>,
    pub(super) slots: Vec<SlotData>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) skins: Vec<Skin>,
    pub(super) default_skin: Option<usize>,
    pub(super) attachments: Vec<Attachment>,
    pub(super) events: Vec<EventData>,
    pub(super) animations: Vec<AnimationData>,
    pub(super) atlas: Atlas,
    /// One for each page, or none.
    pub(super) textures: Vec<Handle<Texture>>,
    pub(super) file: std::path::PathBuf,
}

/// A bone in the setup pose.
#[derive(Debug)]
pub struct BoneData {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    pub(super) length: f32,
    pub(super) setup: Local,
    pub(super) needs_skin: bool,
}

impl BoneData {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its parent's place among the bones.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// Its length along its own x axis.
    pub fn length(&self) -> f32 {
        self.length
    }
}

/// A place on a bone that shows one attachment at a time.
#[derive(Debug)]
pub struct SlotData {
    pub(super) name: String,
    pub(super) bone: usize,
    /// Red, green, blue and alpha, and then the dark colour's red, green and blue.
    pub(super) colors: [f32; 7],
    pub(super) has_dark: bool,
    pub(super) blend: BlendMode,
    pub(super) key: Option<KeyId>,
    /// The names that this slot's attachments go by in skins and timelines.
    pub(super) keys: FxHashMap<String, KeyId>,
}

/// Stands for a slot and one of its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct KeyId(u32);

impl SlotData {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its bone's place among the bones.
    pub fn bone(&self) -> usize {
        self.bone
    }

    /// How it is combined with what is behind it.
    pub fn blend_mode(&self) -> BlendMode {
        self.blend
    }
}

/// How a slot is combined with what is behind it.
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

    /// `None` for the node's own.
    pub(super) fn function(self) -> Option<BlendFunc> {
        [None, Some(BlendFunc::ADDITIVE), Some(BlendFunc::MULTIPLY), Some(BlendFunc::SCREEN)][self as usize]
    }
}

#[derive(Debug, Default)]
pub(super) struct Skin {
    pub(super) name: String,
    pub(super) attachments: FxHashMap<KeyId, usize>,
    pub(super) bones: Vec<usize>,
    pub(super) constraints: Vec<usize>,
}

/// An event, with its own values or with those of a key that fires it.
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
    /// The version that the file gives, such as `4.2.22`.
    pub fn version(&self) -> Option<&str> {
        self.written_by.as_deref()
    }

    /// The version by whose rules it is played, such as `4.2`.
    pub fn rules_version(&self) -> &'static str {
        self.version.name()
    }

    /// Its bones, parents first.
    pub fn bones(&self) -> &[BoneData] {
        &self.bones
    }

    /// Its slots, from back to front in the setup pose.
    pub fn slots(&self) -> &[SlotData] {
        &self.slots
    }

    /// Its animations.
    pub fn animations(&self) -> &[AnimationData] {
        &self.animations
    }

    /// Its events.
    pub fn events(&self) -> &[EventData] {
        &self.events
    }

    /// The pages of its atlas.
    pub fn pages(&self) -> &[AtlasPage] {
        &self.atlas.pages
    }

    /// The names of its skins.
    pub fn skins(&self) -> impl Iterator<Item = &str> {
        self.skins.iter().map(|skin| &*skin.name)
    }

    /// The names of its constraints of one kind.
    pub fn constraints(&self, kind: ConstraintKind) -> impl Iterator<Item = &str> {
        self.constraints.iter().filter(move |it| it.kind() == kind).map(|it| &*it.name)
    }

    pub(super) fn find_bone(&self, name: &str) -> Result<usize> {
        self.find("bone", self.bones.iter().map(BoneData::name), name)
    }

    pub(super) fn find_slot(&self, name: &str) -> Result<usize> {
        self.find("slot", self.slots.iter().map(SlotData::name), name)
    }

    pub(super) fn find_skin(&self, name: &str) -> Result<usize> {
        self.find("skin", self.skins(), name)
    }

    pub(super) fn find_animation(&self, name: &str) -> Result<usize> {
        self.find("animation", self.animations.iter().map(AnimationData::name), name)
    }

    pub(super) fn find_key(&self, slot: usize, name: &str) -> Result<KeyId> {
        let SlotData { name: slot, keys, .. } = &self.slots[slot];
        keys.get(name)
            .copied()
            .ok_or_else(|| none_named(&format!("attachment of the slot {slot:?}"), name).in_file(&self.file))
    }

    fn find<'a>(&self, what: &str, mut names: impl Iterator<Item = &'a str>, name: &str) -> Result<usize> {
        names.position(|own| own == name).ok_or_else(|| none_named(what, name).in_file(&self.file))
    }
}

pub(super) fn none_named(what: &str, name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("no {what} is named {name:?}"))
}

impl std::fmt::Debug for SkeletonData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "SkeletonData({:?}, {} bones)", self.file, self.bones.len())
    }
}
