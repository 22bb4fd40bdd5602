//! A player for skeletons exported by Spine, versions 2.1 to 4.3.
//!
//! [`SkeletonData`] is what a file holds, and is shared. A [`Skeleton`] is one character: its outfit, its animations and
//! its pose. It needs no device, and is also the node kind behind [`SkeletonNode`].
//!
//! Spine is a product and trademark of Esoteric Software. This player is not theirs.

mod atlas;
mod binary;
mod bone;
mod clipping;
mod constraints;
mod data;
mod debug_drawing;
mod json;
mod keying;
mod loading;
mod node;
mod outfit;
mod painting;
mod pose;
mod rig;
mod skeleton;
mod slots;
mod steps;
mod tracks;
mod version;

pub use atlas::AtlasPage;
pub use bone::BoneTransform;
pub use data::{AnimationData, AttachmentKind, BlendMode, BoneData, ConstraintKind, EventData, SkeletonData, SlotData};
pub use node::{BoneFollower, SkeletonNode};
pub use rig::BoneDrive;
pub use skeleton::Skeleton;
pub use slots::{Piece, Slot};
pub use tracks::{Play, TrackEvent, TrackEventKind};

pub(crate) use loading::page_names;
