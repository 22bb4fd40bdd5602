//! A player for skeletons exported by Spine, versions 2.1 to 4.3.
//!
//! [`SkeletonData`] is the content of an export, which any number of characters share. A [`Skeleton`] is one character:
//! its skins, its animation tracks and its pose. A `Skeleton` needs no device, and is also the node kind behind
//! [`SkeletonNode`].
//!
//! Spine is a product and trademark of Esoteric Software. This player is not theirs.
// A frame goes through these modules in order: `tracks` weighs the timelines, `apply` writes them into the `pose`,
// `solver` computes world transforms in the `update_order`, `slots` makes triangles, and `painting` draws them.

mod apply;
mod atlas;
mod binary;
mod bone;
mod clipping;
mod constraints;
mod data;
mod debug_drawing;
mod detection;
mod json;
mod loading;
mod node;
mod pages;
mod painting;
mod pose;
mod pose_system;
mod skeleton;
mod skins;
mod slots;
mod solver;
mod solver_bones;
mod subtrees;
mod tracks;
mod update_order;
mod version;

pub use atlas::AtlasPage;
pub use bone::BoneTransform;
pub use data::{AnimationData, AttachmentKind, BlendMode, BoneData, ConstraintKind, EventData, SkeletonData, SlotData};
pub use loading::LoadOptions;
pub use node::{BoneFollower, SkeletonNode};
pub use skeleton::Skeleton;
pub use slots::{Piece, Slot};
pub use solver_bones::BoneDrive;
pub use tracks::{Play, TrackEvent, TrackEventKind};

pub(crate) use detection::is_skeleton;
pub(crate) use loading::page_names;
